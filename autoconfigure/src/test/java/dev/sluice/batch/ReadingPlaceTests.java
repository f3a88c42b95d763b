package dev.sluice.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class ReadingPlaceTests {

	private static final Partition PARTITION = new Partition("orders", 0);

	private final ReadingPlace<Long> place = new ReadingPlace<>();

	@Test
	void aChunkThatOutlastsARebalanceCannotRewindWhatAnotherMemberHasRead() {
		read(0, 3);
		this.place.release();
		assertThat(finishChunk()).isEmpty();
		assertThat(read(100, 102)).containsExactly(100L, 101L);
		assertThat(finishChunk()).isEqualTo(Map.of(PARTITION, 102L));
	}

	@Test
	void aPartitionThatStaysGivesTheOpenChunkNoRecordTwiceAndIsCommittedAfterIt() {
		read(0, 3);
		this.place.release();
		assertThat(read(0, 2)).isEmpty();
		assertThat(read(2, 5)).containsExactly(3L, 4L);
		assertThat(this.place.committable()).isEmpty();
		assertThat(finishChunk()).isEqualTo(Map.of(PARTITION, 5L));
		assertThat(this.place.taken()).isEqualTo(5);
	}

	private List<Long> read(long from, long to) {
		this.place.add(new Batch<>(PARTITION,
				LongStream.range(from, to).mapToObj((offset) -> Message.of(offset).at(PARTITION.at(offset))).toList(),
				to));
		List<Long> rows = new ArrayList<>();
		for (Message<Long> record = this.place.peek(); record != null; record = this.place.peek()) {
			rows.add(record.value());
			this.place.advance();
		}
		return rows;
	}

	private Map<Partition, Long> finishChunk() {
		this.place.finishUpTo(this.place.position());
		return this.place.committable();
	}

}
