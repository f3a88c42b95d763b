package dev.sluice.flow;

import java.util.Optional;

import org.jspecify.annotations.Nullable;

/**
 * A run could not go on. The message says what failed, where and what to change, and
 * holds no data. Nothing is lost: the next run starts at the first unfinished record.
 */
public class SluiceException extends RuntimeException {

	private transient volatile @Nullable RunResult result;

	public SluiceException(String message) {
		super(message);
	}

	public SluiceException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

	/**
	 * Gives what the run had done when it ended.
	 * @return the counts, if a run threw this exception
	 */
	public Optional<RunResult> result() {
		return Optional.ofNullable(this.result);
	}

	void initResult(RunResult result) {
		this.result = result;
	}

}
