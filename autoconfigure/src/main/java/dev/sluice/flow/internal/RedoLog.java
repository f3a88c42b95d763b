package dev.sluice.flow.internal;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;

/**
 * What a run must remember while it redoes an aborted transaction.
 */
final class RedoLog {

	/** The records that made a destination lose the transaction. */
	private final Map<Origin, Throwable> refused = new ConcurrentHashMap<>();

	/** The refused records that this session has met. */
	private final Set<Origin> met = ConcurrentHashMap.newKeySet();

	/**
	 * The uncommitted records whose dead letters were written outside the transaction.
	 */
	private final Set<Origin> lettered = ConcurrentHashMap.newKeySet();

	/** How many records the aborted transaction had. */
	long size;

	/** Whether a letter with its message and stack trace has cost the transaction. */
	volatile boolean needsBriefLetters;

	/** Adds refused records, and says whether any of them was not yet known. */
	boolean addRefused(Map<Origin, Throwable> records) {
		int known = this.refused.size();
		this.refused.putAll(records);
		this.met.clear();
		return this.refused.size() > known;
	}

	boolean hasRefused() {
		return !this.refused.isEmpty();
	}

	@Nullable Throwable refusalOf(Origin origin) {
		Throwable refusal = this.refused.get(origin);
		if (refusal != null) {
			this.met.add(origin);
		}
		return refusal;
	}

	/** Has every record tried again, because the refusals were an outage. */
	void forgetRefused() {
		this.refused.clear();
	}

	void letterWritten(Origin origin) {
		this.lettered.add(origin);
	}

	boolean hasLetter(Origin origin) {
		return this.lettered.contains(origin);
	}

	void committed() {
		this.refused.keySet().removeAll(this.met);
		this.met.clear();
		this.lettered.clear();
		this.size = 0;
		this.needsBriefLetters = false;
	}

}
