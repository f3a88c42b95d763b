package dev.sluice.autoconfigure.internal;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Compares property names under Boot's relaxed binding.
 */
public final class RelaxedNames {

	private RelaxedNames() {
	}

	/**
	 * Spells a name as an environment variable gives it.
	 * @param name the name in any spelling
	 * @return its letters and digits, in lower case
	 */
	public static String bare(String name) {
		return name.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
	}

	/**
	 * Removes entries that were bound twice. With {@code SLUICE_SOURCES_PAIDORDERS_LIMIT}
	 * set, Boot binds all of {@code paid-orders} once more as {@code paidorders}.
	 * @param <V> the type of the entries
	 * @param entries what Boot bound
	 * @return each entry once, under the name that the user wrote
	 */
	public static <V> Map<String, V> withoutAliases(Map<String, V> entries) {
		Map<String, V> distinct = new LinkedHashMap<>(entries);
		distinct.keySet().removeIf((name) -> isAlias(entries, name));
		return distinct;
	}

	static boolean isAlias(Map<?, ?> entries, String name) {
		return entries.entrySet()
			.stream()
			.anyMatch((other) -> !other.getKey().equals(name) && bare(other.getKey().toString()).equals(name)
					&& other.getValue().equals(entries.get(name)));
	}

	/** Finds an entry by its own name, or else by another spelling of it. */
	public static <V> Optional<V> find(Map<String, V> entries, String name) {
		return Optional.ofNullable(entries.get(name))
			.or(() -> entries.entrySet()
				.stream()
				.filter((entry) -> bare(entry.getKey()).equals(bare(name)))
				.map(Map.Entry::getValue)
				.findFirst());
	}

	/** Finds the known name that is the fewest edits away from a key in bare spelling. */
	public static Optional<String> closest(String key, Collection<String> known, int maxEdits) {
		return known.stream()
			.filter((each) -> edits(key, bare(each)) <= maxEdits)
			.min(Comparator.comparingInt((each) -> edits(key, bare(each))));
	}

	/**
	 * Counts the letters to add, remove, change or swap to get from one word to the
	 * other.
	 */
	private static int edits(String from, String to) {
		int[][] edits = new int[from.length() + 1][to.length() + 1];
		for (int i = 0; i <= from.length(); i++) {
			for (int j = 0; j <= to.length(); j++) {
				if (i == 0 || j == 0) {
					edits[i][j] = i + j;
					continue;
				}
				int changed = edits[i - 1][j - 1] + ((from.charAt(i - 1) == to.charAt(j - 1)) ? 0 : 1);
				edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
				if (i > 1 && j > 1 && from.charAt(i - 1) == to.charAt(j - 2)
						&& from.charAt(i - 2) == to.charAt(j - 1)) {
					edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
				}
			}
		}
		return edits[from.length()][to.length()];
	}

}
