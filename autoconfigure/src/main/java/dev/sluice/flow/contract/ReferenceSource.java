package dev.sluice.flow.contract;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/**
 * The source with which a destination is tested. Like a topic it has two partitions, and
 * keeps positions of its own, over which those of a destination win.
 *
 * @param <T> the type of the rows
 */
final class ReferenceSource<T> extends SourceConnector<T> {

	private static final String NAME = "contract";

	private static final List<Partition> PARTITIONS = List.of(new Partition(NAME, 0), new Partition(NAME, 1));

	private final String groupId = NAME + "-" + UUID.randomUUID();

	private final Map<Partition, Position> committed = new ConcurrentHashMap<>();

	private final List<T> rows;

	ReferenceSource(List<T> rows) {
		this.rows = rows;
	}

	@Override
	public String name() {
		return NAME;
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return new ListReader(context);
	}

	private final class ListReader implements Reader<T, T> {

		private final ReadContext context;

		private State state = State.READING;

		ListReader(ReadContext context) {
			this.context = context;
		}

		@Override
		public List<Batch<T>> poll() {
			Map<Partition, Position> starts = new HashMap<>(ReferenceSource.this.committed);
			starts.putAll(this.context.restore(Set.copyOf(PARTITIONS)));
			this.state = State.ENDED;
			return PARTITIONS.stream().map((partition) -> read(partition, starts.get(partition))).toList();
		}

		private Batch<T> read(Partition partition, @Nullable Position start) {
			List<T> all = ReferenceSource.this.rows;
			int first = (start != null) ? Integer.parseInt(start.require(NAME, 1).field("next")) : 0;
			return new Batch<>(partition,
					IntStream.range(first, all.size())
						.filter((n) -> n % PARTITIONS.size() == partition.number())
						.mapToObj((n) -> Message.of(all.get(n)).at(new Origin(NAME, partition.number(), n)))
						.toList(),
					all.size());
		}

		@Override
		public State state() {
			return this.state;
		}

		@Override
		public Message<T> decode(Message<T> record) {
			return record;
		}

		@Override
		public byte[] bytesOf(T value) {
			return value.toString().getBytes(StandardCharsets.UTF_8);
		}

		@Override
		public Position positionAt(Partition partition, long offset) {
			return new Position(NAME, 1, Map.of("next", String.valueOf(offset)));
		}

		@Override
		public String groupId() {
			return ReferenceSource.this.groupId;
		}

		@Override
		public void commit(Checkpoint checkpoint) {
			ReferenceSource.this.committed.putAll(checkpoint.positions());
		}

	}

}
