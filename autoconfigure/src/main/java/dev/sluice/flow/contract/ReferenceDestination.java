package dev.sluice.flow.contract;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * The transactional destination with which a source is tested. It keeps positions as
 * text, as a real one does.
 *
 * @param <T> the type of the rows
 */
final class ReferenceDestination<T> implements DestinationConnector<T> {

	private final List<T> rows = new CopyOnWriteArrayList<>();

	private final Map<Key, String> positions = new ConcurrentHashMap<>();

	static <T> DestinationFixture<T> plain() {
		MemoryDestination<T> memory = new MemoryDestination<>();
		return new DestinationFixture<>(memory, memory::rows);
	}

	static <T> DestinationFixture<T> transactional() {
		ReferenceDestination<T> destination = new ReferenceDestination<>();
		return new DestinationFixture<>(destination, () -> List.copyOf(destination.rows));
	}

	@Override
	public Writer<T> open(WriteContext context) {
		return new ListWriter(context.groupId());
	}

	private record Key(@Nullable String group, Partition partition) {
	}

	private final class ListWriter implements Writer<T>, Transaction, PositionStore {

		private final @Nullable String group;

		private final List<T> written = new CopyOnWriteArrayList<>();

		private final Map<Key, String> moved = new HashMap<>();

		ListWriter(@Nullable String group) {
			this.group = group;
		}

		@Override
		public @Nullable Output encode(Message<T> message) {
			return message.isTombstone() ? null : (ack) -> {
				this.written.add(message.value());
				ack.written();
			};
		}

		@Override
		public Transaction transaction() {
			return this;
		}

		@Override
		public PositionStore positions() {
			return this;
		}

		@Override
		public Map<Partition, Position> load(Set<Partition> partitions) {
			Map<Partition, Position> loaded = new HashMap<>();
			for (Partition partition : partitions) {
				String text = ReferenceDestination.this.positions.get(new Key(this.group, partition));
				if (text != null) {
					loaded.put(partition, Position.fromJson(text));
				}
			}
			return loaded;
		}

		@Override
		public void store(Map<Partition, Position> changed) {
			changed.forEach((partition, position) -> this.moved.put(new Key(this.group, partition), position.toJson()));
		}

		@Override
		public void commit(Checkpoint checkpoint) {
			ReferenceDestination.this.rows.addAll(this.written);
			ReferenceDestination.this.positions.putAll(this.moved);
			this.written.clear();
		}

		@Override
		public void abort() {
			this.written.clear();
		}

	}

}
