package dev.sluice.docs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.Writer;

/** Writes each transaction of one session as an entry of a {@link Journal}. */
public class JournalWriter implements Writer<String>, Transaction, PositionStore {

	private final Journal journal;

	private final String groupId;

	private final List<String> rows = Collections.synchronizedList(new ArrayList<>());

	private final Map<String, String> positions = new HashMap<>();

	private int next;

	public JournalWriter(Journal journal, String groupId) {
		this.journal = journal;
		this.groupId = groupId;
		this.next = journal.entries().size();
	}

	@Override
	public Output encode(Message<String> message) {
		if (message.isTombstone()) {
			return null;
		}
		return (ack) -> {
			this.rows.add(message.value());
			ack.written();
		};
	}

	@Override
	public Transaction transaction() {
		return this;
	}

	@Override
	public long batchSize() {
		return 10_000;
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		if (!this.rows.isEmpty() || !this.positions.isEmpty()) {
			this.journal.add(this.next++, new Journal.Entry(this.rows, this.positions));
			this.rows.clear();
			this.positions.clear();
		}
	}

	@Override
	public void abort() {
		this.rows.clear();
	}

	@Override
	public PositionStore positions() {
		return this;
	}

	@Override
	public void store(Map<Partition, Position> moved) {
		moved.forEach((partition, position) -> this.positions.put(keyOf(partition), position.toJson()));
	}

	@Override
	public Map<Partition, Position> load(Set<Partition> partitions) {
		// This takes the number that an earlier run would use for its next commit.
		this.journal.add(this.next++, new Journal.Entry(List.of(), Map.of()));
		Map<String, String> latest = new HashMap<>();
		this.journal.entries().forEach((entry) -> latest.putAll(entry.positions()));
		return partitions.stream()
			.filter((partition) -> latest.containsKey(keyOf(partition)))
			.collect(Collectors.toMap((partition) -> partition,
					(partition) -> Position.fromJson(latest.get(keyOf(partition)))));
	}

	private String keyOf(Partition partition) {
		return this.groupId.length() + ":" + this.groupId + ":" + partition;
	}

}
