package dev.sluice.docs;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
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

/** Reads a {@link LineSource} for one session. */
final class LineReader implements Reader<String, String> {

	private final BufferedReader lines;

	private final Partition partition;

	private final String groupId;

	private final ReadContext context;

	private long first;

	private long next = 1;

	private State state = State.READING;

	LineReader(BufferedReader lines, Partition partition, String groupId, ReadContext context) {
		this.lines = lines;
		this.partition = partition;
		this.groupId = groupId;
		this.context = context;
	}

	@Override
	public List<Batch<String>> poll() {
		if (this.first == 0) {
			Position stored = this.context.restore(Set.of(this.partition)).get(this.partition);
			this.first = (stored != null) ? Long.parseLong(stored.require("lines", 1).field("line")) : 1;
		}
		List<String> read = this.lines.lines().limit(500).toList();
		List<Message<String>> records = new ArrayList<>();
		for (String line : read) {
			long number = this.next++;
			if (number >= this.first) {
				records.add(Message.of(line).at(Origin.ofLine(this.partition.name(), number)));
			}
		}
		this.state = read.isEmpty() ? State.ENDED : State.READING;
		return List.of(new Batch<>(this.partition, records, Math.max(this.next, this.first)));
	}

	@Override
	public State state() {
		return this.state;
	}

	@Override
	public Position positionAt(Partition partition, long offset) {
		return new Position("lines", 1, Map.of("line", String.valueOf(offset)));
	}

	@Override
	public String groupId() {
		return this.groupId;
	}

	@Override
	public Message<String> decode(Message<String> record) {
		return record;
	}

	@Override
	public byte[] bytesOf(String line) {
		return line.getBytes(StandardCharsets.UTF_8);
	}

	@Override
	public void close() {
		try {
			this.lines.close();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
