package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import dev.sluice.jdbc.Change.Shape;

/**
 * Divides changes into groups of one shape, which are written one after the other.
 */
final class ChangeGroups {

	private ChangeGroups() {
	}

	/** Starts a new group wherever the shape changes. */
	static List<List<Change>> inOrder(List<Change> changes) {
		List<List<Change>> groups = new ArrayList<>();
		int from = 0;
		for (int i = 1; i <= changes.size(); i++) {
			if (i == changes.size() || !changes.get(i).shape().equals(changes.get(from).shape())) {
				groups.add(changes.subList(from, i));
				from = i;
			}
		}
		return groups;
	}

	/**
	 * Puts each key's first change in a first round of groups, its second change in a
	 * second round, and so on. No change moves past one whose key is unknown.
	 */
	static List<List<Change>> reordered(List<Change> changes) {
		List<List<Change>> groups = new ArrayList<>();
		int from = 0;
		for (int i = 1; i <= changes.size(); i++) {
			boolean known = changes.get(from).key() != null;
			if (i == changes.size() || known != (changes.get(i).key() != null)) {
				groups.addAll(known ? inRounds(changes.subList(from, i)) : inOrder(changes.subList(from, i)));
				from = i;
			}
		}
		return groups;
	}

	private static List<List<Change>> inRounds(List<Change> changes) {
		List<Change> sorted = new ArrayList<>(changes);
		sorted.sort(Change.BY_KEY);
		List<Map<Shape, List<Change>>> rounds = new ArrayList<>();
		int round = 0;
		Object lastKey = null;
		for (Change change : sorted) {
			round = Objects.equals(change.key(), lastKey) ? round + 1 : 0;
			lastKey = change.key();
			if (round == rounds.size()) {
				rounds.add(new LinkedHashMap<>());
			}
			rounds.get(round).computeIfAbsent(change.shape(), (shape) -> new ArrayList<>()).add(change);
		}
		return rounds.stream().flatMap((groups) -> groups.values().stream()).toList();
	}

}
