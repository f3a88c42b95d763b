package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.CommitDeferredException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.testing.TestCluster;

/**
 * The numbers from 0, dealt over partitions and keys, with a group that remembers what
 * was committed. A script can make something happen at each call of the reader.
 */
final class ScriptedSource extends SourceConnector<Integer> {

	final int partitions;

	final int keys;

	/** The next offset of each partition, as the group has it. */
	final Map<Partition, Long> committed = new ConcurrentHashMap<>();

	/** What the engine did that it must not. */
	final List<String> breaches = new CopyOnWriteArrayList<>();

	volatile int size;

	volatile long limit = Long.MAX_VALUE;

	volatile IntSupplier pollSize = () -> 50;

	volatile Supplier<Event> script = () -> Event.NONE;

	volatile Consumer<Map<Partition, Long>> onCommit = (offsets) -> {
	};

	private final VirtualClock clock;

	ScriptedSource(VirtualClock clock, int size, int partitions, int keys) {
		this.clock = clock;
		this.size = size;
		this.partitions = partitions;
		this.keys = keys;
	}

	@Override
	public String name() {
		return "numbers";
	}

	long committedRecords() {
		return this.committed.values().stream().mapToLong(Long::longValue).sum();
	}

	int numberAt(Partition partition, long offset) {
		return (int) offset * this.partitions + partition.number();
	}

	/** Gives what orders a number: its key, or its partition if there are no keys. */
	int keyOf(int number) {
		return number % (this.partitions * Math.max(1, this.keys));
	}

	static long offsetOf(Position position) {
		return Long.parseLong(position.field("next"));
	}

	@Override
	public Reader<?, Integer> open(ReadContext context) {
		return new ScriptedReader(context);
	}

	enum Event {

		NONE, REBALANCE, EVICTION, LOST_CONNECTION, DEFERRED_COMMIT

	}

	private final class ScriptedReader implements Reader<Integer, Integer> {

		private final ScriptedSource source = ScriptedSource.this;

		private final ReadContext context;

		private final Map<Partition, Long> cursors = new LinkedHashMap<>();

		private final int end;

		private boolean inCall;

		private boolean defersCommit;

		private int turn;

		ScriptedReader(ReadContext context) {
			this.context = context;
			this.end = context.bounded() ? context.runState(ScriptedReader.class, () -> this.source.size)
					: Integer.MAX_VALUE;
		}

		@Override
		public List<Batch<Integer>> poll() {
			keepAlive();
			if (this.cursors.isEmpty()) {
				return assign();
			}
			Partition partition = new Partition("numbers", this.turn++ % this.source.partitions);
			long next = this.cursors.get(partition);
			List<Message<Integer>> records = new ArrayList<>();
			long most = Math.min(this.source.pollSize.getAsInt(), this.source.limit - this.context.taken());
			for (; records.size() < most
					&& this.source.numberAt(partition, next) < Math.min(this.end, this.source.size); next++) {
				int number = this.source.numberAt(partition, next);
				records.add(new Message<>(new Origin("numbers", partition.number(), next), -1, null, number, List.of())
					.withKey((this.source.keys > 0) ? "k" + this.source.keyOf(number) : null));
			}
			this.cursors.put(partition, next);
			if (records.isEmpty() && unread().orElseThrow() == 0) {
				LockSupport.parkNanos(500_000);
				this.source.clock.advance(Duration.ofMillis(100));
			}
			return List.of(new Batch<>(partition, records, next));
		}

		private List<Batch<Integer>> assign() {
			Set<Partition> all = IntStream.range(0, this.source.partitions)
				.mapToObj((number) -> new Partition("numbers", number))
				.collect(Collectors.toSet());
			Map<Partition, Position> stored = this.context.restore(all);
			all.forEach((partition) -> this.cursors.put(partition, stored.containsKey(partition)
					? offsetOf(stored.get(partition)) : this.source.committed.getOrDefault(partition, 0L)));
			return all.stream()
				.map((partition) -> new Batch<Integer>(partition, List.of(), this.cursors.get(partition)))
				.toList();
		}

		@Override
		public void keepAlive() {
			if (this.inCall) {
				this.source.breaches.add("The reader was polled from its own rebalance");
			}
			this.inCall = true;
			this.defersCommit = false;
			try {
				happen(this.source.script.get());
			}
			finally {
				this.inCall = false;
			}
		}

		private void happen(Event event) {
			switch (event) {
				case REBALANCE -> {
					this.context.revoke(Duration.ofDays(1));
					this.cursors.clear();
				}
				case EVICTION -> {
					this.context.lost(new ConnectionLostException("evicted", null));
					this.cursors.clear();
				}
				case LOST_CONNECTION -> throw new ConnectionLostException("the source is gone", null);
				case DEFERRED_COMMIT -> this.defersCommit = true;
				case NONE -> {
				}
			}
		}

		@Override
		public State state() {
			return (this.context.taken() >= this.source.limit || (this.context.bounded() && unread().orElse(1) == 0))
					? State.ENDED : State.READING;
		}

		@Override
		public OptionalLong unread() {
			return this.cursors.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Math.min(this.end, this.source.size)
					- this.cursors.values().stream().mapToLong(Long::longValue).sum());
		}

		@Override
		public long remaining() {
			return this.source.size - this.source.committedRecords();
		}

		@Override
		public void commit(Checkpoint checkpoint) {
			if (this.defersCommit) {
				throw new CommitDeferredException("rebalancing", null);
			}
			Map<Partition, Long> offsets = new HashMap<>();
			checkpoint.positions().forEach((partition, position) -> offsets.put(partition, offsetOf(position)));
			this.source.onCommit.accept(offsets);
			this.source.committed.putAll(offsets);
		}

		@Override
		public Message<Integer> decode(Message<Integer> record) {
			return record;
		}

		@Override
		public boolean concurrent() {
			return true;
		}

		@Override
		public byte[] bytesOf(Integer value) {
			return TestCluster.bytes(value.toString());
		}

		@Override
		public Position positionAt(Partition partition, long offset) {
			return new Position("numbers", 1, Map.of("next", String.valueOf(offset)));
		}

		@Override
		public String groupId() {
			return "group";
		}

	}

}
