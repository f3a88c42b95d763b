package dev.sluice.jdbc;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.jdbc.RecordWriter.Mode;
import dev.sluice.jdbc.WriteFailure.Kind;

/**
 * Finds out whether a lost transaction was an outage, or the work of records that always
 * time out, kill their connection or crash the driver. Records are tried in transactions
 * of their own, which are all rolled back.
 */
final class PoisonRecordSearch {

	/** More failing records than this in one batch look like an outage. */
	private static final int MAX_SUSPECTS = 20;

	private final RecordWriter writer;

	private final Mode mode;

	private final WriteContext context;

	private final WriteFailure failure;

	private final WriteContext.OutageRetry retry;

	private final Map<RecordRows, WriteFailure> suspects = new LinkedHashMap<>();

	PoisonRecordSearch(RecordWriter writer, Mode mode, WriteContext context, WriteFailure failure) {
		this.mode = mode;
		this.writer = writer;
		this.context = context;
		this.retry = context.outageRetry();
		this.failure = failure;
	}

	/**
	 * Returns the exception that ends the session.
	 * @param failed the records that were being written
	 * @param batch the whole batch that they belong to
	 * @param earlier a record that the failed writer has written before
	 */
	SluiceException explain(List<RecordRows> failed, List<RecordRows> batch, @Nullable RecordRows earlier) {
		if (needsEvidence(this.failure) && needsEvidence(tryAlone(failed))) {
			RecordRows control = findWritableRecord(batch, earlier);
			if (control != null && findSuspects(failed) && keepFailing() && isWritable(control)) {
				Map<Origin, WriteFailure> bad = new LinkedHashMap<>();
				this.suspects.forEach((record, last) -> bad.put(record.origin, last));
				return WriteFailure.retryWithout(bad, "kept doing so while it accepted others");
			}
		}
		return this.failure.asSessionFailure("write rows");
	}

	private @Nullable WriteFailure tryAlone(List<RecordRows> records) {
		return this.writer.tryInNewTransaction(records, this.mode);
	}

	private static boolean needsEvidence(@Nullable WriteFailure failure) {
		return failure != null && (failure.kind() == Kind.OUTAGE || failure.kind() == Kind.DRIVER_CRASH);
	}

	// Each try may cost a whole timeout, so only a few records are tried.
	private @Nullable RecordRows findWritableRecord(List<RecordRows> batch, @Nullable RecordRows earlier) {
		List<RecordRows> peers = batch.stream().filter((record) -> record.hasRowFor(this.failure.writer())).toList();
		Stream<RecordRows> spread = IntStream.of(peers.size() - 1, 0, peers.size() / 2, peers.size() / 3)
			.mapToObj(peers::get);
		return Stream.concat(spread, Stream.ofNullable(earlier))
			.distinct()
			.filter(this::isWritable)
			.findFirst()
			.orElse(null);
	}

	private boolean isWritable(RecordRows record) {
		return !this.context.isEnding() && tryAlone(List.of(record)) == null;
	}

	/** Halves the records, and says whether the failing ones are few enough to blame. */
	private boolean findSuspects(List<RecordRows> records) {
		narrowDown(records, this.failure);
		if (this.suspects.size() > MAX_SUSPECTS) {
			return false;
		}
		// A statement that the client gave up on may still lock the rows before its own.
		return !this.failure.stillRunning() || IntStream.range(1, records.size())
			.noneMatch(
					(i) -> this.suspects.containsKey(records.get(i - 1)) && this.suspects.containsKey(records.get(i)));
	}

	private void narrowDown(List<RecordRows> records, WriteFailure failed) {
		if (records.size() == 1) {
			this.suspects.put(records.get(0), failed);
			return;
		}
		int middle = records.size() / 2;
		for (List<RecordRows> half : List.of(records.subList(0, middle), records.subList(middle, records.size()))) {
			if (this.suspects.size() > MAX_SUSPECTS || this.context.isEnding()) {
				return;
			}
			WriteFailure again = tryAlone(half);
			if (again != null && needsEvidence(again)) {
				narrowDown(half, again);
			}
		}
	}

	/**
	 * Retries the suspects until the outage timeout, and says whether any still fails.
	 */
	private boolean keepFailing() {
		while (this.failure.kind() == Kind.OUTAGE && !this.suspects.isEmpty()
				&& this.retry.awaitNextTry("rows in the database", this.failure.asSessionFailure("write rows"))) {
			this.suspects.keySet().removeIf((record) -> !needsEvidence(tryAlone(List.of(record))));
		}
		return !this.suspects.isEmpty();
	}

}
