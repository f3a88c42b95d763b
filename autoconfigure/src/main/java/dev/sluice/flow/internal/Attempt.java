package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.JoinedOutput;
import dev.sluice.flow.spi.Output;

/**
 * One try of a record's decoding, steps and encoding. Nothing of it counts or is written
 * unless the whole try succeeds.
 */
final class Attempt {

	/** What a row takes beside its own size, while it waits in the engine. */
	private static final int ROW_OVERHEAD = 128;

	final InFlightRecord record;

	private final MemoryBudget memory;

	Stage stage = Stage.READ;

	/** Its place among the session's tries, in the order in which they began. */
	long number;

	@Nullable Message<Object> decoded;

	@Nullable Throwable failure;

	/** The site whose code was called last, which is where a failure happened. */
	int site;

	/**
	 * What other tries show about its failure, while that waits for the record's turn.
	 */
	FailuresAhead.@Nullable Failure failureAhead;

	/** Whether its failure waits for the record's turn, and happened during an outage. */
	boolean failedInOutage;

	/** One bit for each site whose code has returned. */
	long passedSites;

	@Nullable List<Continuation> continuations;

	/** The wait that its rows share at a slow throttle, which keeps them in order. */
	@Nullable CompletableFuture<?> throttleWait;

	/** The first of its messages that are at batch steps. */
	BatchNode.@Nullable HeldRow firstHeld;

	private BatchNode.@Nullable HeldRow lastHeld;

	/** The batch step that has been called for its rows, and has yet to pass them on. */
	@Nullable BatchNode calledBatch;

	@Nullable RowWrite firstWrite;

	private @Nullable RowWrite lastWrite;

	/** The heap that the rows take, by estimate. */
	long bytes;

	private int rows;

	boolean large;

	int skipped;

	int filtered;

	boolean tombstoneSkipped;

	/** The part of its bytes that is the input of calls. */
	private long awaitedBytes;

	Attempt(InFlightRecord record, MemoryBudget memory) {
		this.record = record;
		this.memory = memory;
	}

	void enter(int site) {
		this.site = site;
	}

	void pass(int site) {
		this.passedSites |= 1L << site;
	}

	/** Keeps an encoded row until the try has succeeded. */
	void add(Output output, RowWrites destination) {
		long size = output.size();
		countRow(size);
		RowWrite last = this.lastWrite;
		if (last != null && output instanceof JoinedOutput) {
			addJoined(output, destination, size);
			return;
		}
		RowWrite write = new RowWrite(this.record, destination, output, this.rows, size);
		if (last == null) {
			this.firstWrite = write;
		}
		else {
			last.next = write;
		}
		this.lastWrite = write;
	}

	private void addJoined(Output output, RowWrites destination, long size) {
		for (RowWrite earlier = this.firstWrite; earlier != null; earlier = earlier.next) {
			if (earlier.join(output, size)) {
				return;
			}
		}
		// There are few of these, and at the front each is found at once.
		RowWrite write = new RowWrite(this.record, destination, output, this.rows, size);
		write.next = this.firstWrite;
		this.firstWrite = write;
	}

	/** Counts a row that this try holds, and refuses the record if it has too many. */
	void countRow(long size) {
		this.bytes += size + ROW_OVERHEAD;
		if (++this.rows > 1) {
			this.memory.checkRowsOf(this);
		}
	}

	/** Counts a row that a call holds. */
	void countAwaitedRow(long size) {
		this.awaitedBytes += size + ROW_OVERHEAD;
		countRow(size);
	}

	/** Notes that the calls have completed. Their results are counted in their turn. */
	void forgetAwaitedRows() {
		this.bytes -= this.awaitedBytes;
		this.awaitedBytes = 0;
		this.throttleWait = null;
	}

	void hold(BatchNode.HeldRow row) {
		row.next = null;
		if (this.lastHeld == null) {
			this.firstHeld = row;
		}
		else {
			this.lastHeld.next = row;
		}
		this.lastHeld = row;
	}

	/** Gives up all messages that are at batch steps. */
	BatchNode.@Nullable HeldRow takeHeld() {
		BatchNode.HeldRow first = this.firstHeld;
		this.firstHeld = null;
		this.lastHeld = null;
		return first;
	}

	void await(CompletableFuture<?> call, Runnable rest) {
		if (this.continuations == null) {
			this.continuations = new ArrayList<>(1);
		}
		this.continuations.add(new Continuation(call, rest));
	}

	enum Stage {

		READ, DECODED,

		/** The steps have run as far as the next batch step. */
		GATHERED,

		STEPPED

	}

	/** The rest of a row's way, to be taken when a call has completed. */
	record Continuation(CompletableFuture<?> call, Runnable rest) {
	}

}
