package dev.sluice.autoconfigure.internal;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Deals with Boot's several spellings of one name.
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
	 * Undoes a second binding: with {@code SLUICE_SOURCES_PAIDORDERS_LIMIT} set, Boot
	 * binds all of {@code paid-orders} once more as {@code paidorders}.
	 * @param <V> the type of the entries
	 * @param entries what Boot bound
	 * @return each entry once, under the name that the user wrote
	 */
	public static <V> Map<String, V> withoutAliases(Map<String, V> entries) {
		Map<String, V> distinct = new LinkedHashMap<>(entries);
		entries.forEach((name, entry) -> {
			if (!name.equals(bare(name))) {
				distinct.remove(bare(name), entry);
			}
		});
		return distinct;
	}

}
