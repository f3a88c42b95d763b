package dev.sluice.file.internal;

import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

/**
 * Reads a source's files one after the other. Each file is a partition, which is released
 * once it is committed, so a checkpoint carries only the files that are under way.
 *
 * @param <T> the type of the rows
 */
public final class InputReader<T> implements Reader<FileRecord, T> {

	private static final long IDLE_NANOS = Duration.ofMillis(20).toNanos();

	private final InputSettings input;

	private final int maxGzipRatio;

	private final ReadContext context;

	private final JsonFormat<T> format;

	private final RecordParsers parsers;

	private final FileLister lister;

	private final SettledFiles settled;

	private final InputPositions positions;

	private final RunLease lease = new RunLease();

	private final Deque<InputFile> waiting = new ArrayDeque<>();

	private final Map<Partition, OpenInput> uncommitted = new HashMap<>();

	private final Set<Partition> toRelease = new HashSet<>();

	private Map<Partition, FilePosition> restored = Map.of();

	private @Nullable OpenInput current;

	public InputReader(InputSettings input, ParseSettings parsing, ReadContext context) {
		JsonMapping mapping = Objects.requireNonNullElseGet(parsing.mapping(), context::mapping);
		this.input = input;
		this.maxGzipRatio = parsing.maxGzipRatio();
		this.context = context;
		this.format = JsonFormat.of((Type) parsing.type(), mapping);
		this.parsers = new RecordParsers(parsing, mapping);
		this.lister = new FileLister(input, parsing);
		this.positions = new InputPositions(input, context);
		if (input.groupId() != null && context.bounded() && !context.isDryRun() && input.canBeReadAgain()) {
			this.lease.acquire(input, input.groupId());
		}
		try {
			this.settled = new SettledFiles(input, this.lister, context);
		}
		catch (RuntimeException ex) {
			this.lease.release();
			throw ex;
		}
	}

	@Override
	public void keepAlive() {
		this.lease.renew();
	}

	@Override
	public List<Batch<FileRecord>> poll() {
		this.context.release(Set.copyOf(this.toRelease));
		this.toRelease.clear();
		this.lease.progress();
		this.lease.renew();
		Path reading = this.input.path();
		try {
			if (this.current == null && this.waiting.isEmpty()) {
				findFiles();
			}
			if (this.current == null && !this.waiting.isEmpty()) {
				reading = this.waiting.element().path();
				open(this.waiting.remove());
			}
			if (this.current == null) {
				return List.of();
			}
			reading = this.current.file.path();
			Batch<FileRecord> batch = this.current.read();
			if (batch.nextOffset() == OpenInput.END) {
				this.current = null;
			}
			return List.of(batch);
		}
		catch (IOException ex) {
			throw FileErrors.unreadable(reading, ex);
		}
	}

	// A stream looks again only after its commit, so no name is ever under way twice.
	private void findFiles() throws IOException {
		List<InputFile> files = List.of();
		if (this.uncommitted.isEmpty()) {
			this.positions.pruneIfDue(this.lister);
			files = this.settled.next();
		}
		if (files.isEmpty()) {
			LockSupport.parkNanos(this.settled.hasEnded() ? 0 : IDLE_NANOS);
			return;
		}
		this.restored = this.positions.restore(files);
		for (InputFile file : files) {
			FilePosition stored = this.restored.get(file.partition());
			if (stored != null && stored.done() && stored.describes(file) && !this.input.removesInput()) {
				this.toRelease.add(file.partition());
			}
			else {
				this.waiting.add(file);
			}
		}
	}

	private void open(InputFile file) throws IOException {
		FilePosition stored = this.restored.get(file.partition());
		boolean remembered = this.input.groupId() != null || this.settled.isWatching() || this.input.removesInput();
		FilePosition start = remembered ? resume(file, stored) : resumeWithinRun(file, stored);
		if (start == null) {
			passOver(file, stored);
			return;
		}
		this.current = new OpenInput(file, stored, start);
		this.uncommitted.put(file.partition(), this.current);
		this.current.open(this.parsers, this.maxGzipRatio);
		InputFile opened = file.now();
		if (opened != null && !opened.key().equals(file.key())) {
			throw new OutageException(Failures.describe(FileErrors.changed(file)), null);
		}
	}

	/**
	 * Leaves a file that has changed or vanished since it was listed. A store keeps an
	 * entry for each partition that was restored, and only an entry with a position can
	 * expire. So a new file gets a position at which nothing is read.
	 */
	private void passOver(InputFile file, @Nullable FilePosition stored) {
		this.settled.leaveForLater(file);
		if (stored == null && this.context.storesPositions()) {
			this.current = OpenInput.placeholderFor(file);
			this.uncommitted.put(file.partition(), this.current);
		}
		else {
			this.toRelease.add(file.partition());
		}
	}

	/** Gives {@code null} if the file has changed since it was listed. */
	private static @Nullable FilePosition resume(InputFile file, @Nullable FilePosition stored) throws IOException {
		if (file.isPipe()) {
			throw new SluiceException("Cannot keep a position in " + file.path()
					+ ", nor move or delete it: it is a pipe or a device. Remove the group id and those options.");
		}
		if (!file.isUnchanged()) {
			return null;
		}
		try {
			FilePosition start = (stored != null) ? stored.resumeIn(file)
					: FilePosition.beginningOf(file, file.checksum(file.size()));
			return file.isUnchanged() ? start : null;
		}
		catch (NoSuchFileException ex) {
			return null;
		}
	}

	/**
	 * No later run needs a checksum. The file may have grown, also by this run's rows.
	 */
	private static FilePosition resumeWithinRun(InputFile file, @Nullable FilePosition stored) throws IOException {
		InputFile now = file.now();
		if (now == null || !now.key().equals(file.key()) || now.size() < file.size()) {
			throw FileErrors.changed(file);
		}
		return (stored != null) ? stored : FilePosition.beginningOf(file, "");
	}

	@Override
	public State state() {
		return (this.settled.hasEnded() && this.current == null && this.waiting.isEmpty()) ? State.ENDED
				: State.READING;
	}

	@Override
	public Position positionAt(Partition partition, long offset) {
		return Objects.requireNonNull(this.uncommitted.get(partition))
			.positionAt(offset)
			.toStored(this.positions.folder);
	}

	@Override
	public String positionKind() {
		return FilePosition.KIND;
	}

	@Override
	public @Nullable String groupId() {
		return this.input.groupId();
	}

	@Override
	public void prepare(Checkpoint checkpoint) {
		if (this.current != null) {
			try {
				this.current.verify();
			}
			catch (IOException ex) {
				throw FileErrors.unreadable(this.current.file.path(), ex);
			}
		}
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		this.positions.save(checkpoint.positions());
		forgetFinished(checkpoint, (file) -> InputRemover.remove(file, this.input));
	}

	@Override
	public void dryCommit(Checkpoint checkpoint) {
		forgetFinished(checkpoint, (file) -> {
		});
	}

	private void forgetFinished(Checkpoint checkpoint, Consumer<InputFile> afterwards) {
		checkpoint.positions().forEach((partition, position) -> {
			OpenInput file = this.uncommitted.get(partition);
			if (file != null && file.isCommittedBy(FilePosition.of(position))) {
				this.uncommitted.remove(partition);
				this.toRelease.add(partition);
				afterwards.accept(file.file);
			}
		});
	}

	@Override
	public long sizeOf(Message<FileRecord> record) {
		return record.value().size();
	}

	@Override
	public @Nullable Message<T> decode(Message<FileRecord> record) {
		this.lease.progress();
		try {
			T row = this.format.read(record.value().json());
			return (row != null) ? record.withValue(row) : null;
		}
		catch (JsonException ex) {
			throw ex.isTypeAtFault() ? ex : record.value().locate(ex);
		}
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public byte[] bytesOf(FileRecord value) {
		return value.bytes();
	}

	@Override
	public void close() {
		this.lease.release();
		if (this.current != null) {
			try {
				this.current.close();
			}
			catch (IOException ex) {
				throw FileErrors.unreadable(this.current.file.path(), ex);
			}
		}
	}

}
