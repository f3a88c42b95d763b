package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;

import dev.sluice.flow.spi.Partition;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import static org.assertj.core.api.Assertions.assertThat;

class OffsetTrackerTests {

	@Property(tries = 300, seed = "11")
	void theCommitIsAlwaysEachPartitionsFirstUnfinishedOffset(@ForAll long seed) {
		Random random = new Random(seed);
		OffsetTracker<Piece> tracker = new OffsetTracker<>();
		Map<Partition, Long> ends = new HashMap<>();
		List<Piece> pieces = new ArrayList<>();
		for (int step = 0; step < 100; step++) {
			Piece piece = pieces.isEmpty() ? null : pieces.get(random.nextInt(pieces.size()));
			if (piece == null || random.nextInt(4) == 0) {
				read(random, tracker, ends, pieces);
			}
			else if (!piece.unfinished.isEmpty()) {
				piece.unfinished.remove(random.nextInt(piece.unfinished.size()));
			}
			else {
				tracker.finish(piece);
				pieces.remove(piece);
			}
			Map<Partition, Long> expected = new HashMap<>(ends);
			pieces.forEach(
					(each) -> each.unfinished.forEach((offset) -> expected.merge(each.partition, offset, Math::min)));
			assertThat(tracker.committable()).isEqualTo(expected);
			assertThat(tracker.open()).containsExactlyElementsOf(pieces);
		}
	}

	// Offsets have holes, as compaction and transaction markers leave them.
	private static void read(Random random, OffsetTracker<Piece> tracker, Map<Partition, Long> ends,
			List<Piece> pieces) {
		Piece piece = new Piece(new Partition("t", random.nextInt(3)));
		long next = ends.getOrDefault(piece.partition, 0L);
		for (int count = random.nextInt(4); count > 0; count--) {
			next += random.nextInt(3);
			piece.unfinished.add(next++);
		}
		next += random.nextInt(3);
		ends.put(piece.partition, next);
		if (piece.unfinished.isEmpty()) {
			tracker.advance(piece.partition, next);
		}
		else {
			tracker.add(piece, next);
			pieces.add(piece);
		}
	}

	private static final class Piece implements OffsetTracker.Work {

		private final Partition partition;

		private final List<Long> unfinished = new ArrayList<>();

		Piece(Partition partition) {
			this.partition = partition;
		}

		@Override
		public Partition partition() {
			return this.partition;
		}

		@Override
		public OptionalLong firstUnfinished() {
			return this.unfinished.stream().mapToLong(Long::longValue).findFirst();
		}

	}

}
