package dev.sluice.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/**
 * A source with a group id that is not Kafka, and keeps no position itself. Each
 * partition holds the rows from 0 up to an end that a test can move. A partition is
 * restored only when its turn comes, as a folder's files would be.
 */
public final class NumberSource extends SourceConnector<Row> {

	private final String name;

	private final String groupId;

	private final int partitions;

	private volatile int end;

	public NumberSource(String name, String groupId, int partitions, int end) {
		this.name = name;
		this.groupId = groupId;
		this.partitions = partitions;
		this.end = end;
	}

	public void growTo(int newEnd) {
		this.end = newEnd;
	}

	@Override
	public String name() {
		return this.name;
	}

	@Override
	public Reader<?, Row> open(ReadContext context) {
		return new NumberReader(context);
	}

	private final class NumberReader implements Reader<Row, Row> {

		private final ReadContext context;

		private final Map<Partition, Integer> next = new HashMap<>();

		private int polls;

		NumberReader(ReadContext context) {
			this.context = context;
		}

		@Override
		public List<Batch<Row>> poll() {
			Partition partition = new Partition(name(), this.polls++ % NumberSource.this.partitions);
			int from = this.next.computeIfAbsent(partition, this::restore);
			int to = Math.max(from, NumberSource.this.end);
			this.next.put(partition, to);
			Waits.work(10);
			return List.of(new Batch<>(partition,
					Row.range(from, to)
						.stream()
						.map((row) -> Message.of(row).at(new Origin(name(), partition.number(), row.n())))
						.toList(),
					to));
		}

		private int restore(Partition partition) {
			Position stored = this.context.restore(Set.of(partition)).get(partition);
			return (stored != null) ? Integer.parseInt(stored.require("numbers", 1).field("next")) : 0;
		}

		@Override
		public State state() {
			return (this.context.bounded() && this.polls >= NumberSource.this.partitions) ? State.ENDED : State.READING;
		}

		@Override
		public Message<Row> decode(Message<Row> record) {
			return record;
		}

		@Override
		public byte[] bytesOf(Row value) {
			return TestCluster.bytes(value.json());
		}

		@Override
		public Position positionAt(Partition partition, long offset) {
			return new Position("numbers", 1, Map.of("next", String.valueOf(offset)));
		}

		@Override
		public String groupId() {
			return NumberSource.this.groupId;
		}

	}

}
