package dev.sluice.flow.spi;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.SluiceException;

/**
 * The run, as its writers see it.
 */
public interface WriteContext extends RunContext {

	/**
	 * Says what an exception points to: the verdict of the policy's own function, or else
	 * what its class suggests.
	 * @param thrown the exception
	 * @return whose fault it seems to be
	 */
	Blame blame(Throwable thrown);

	/**
	 * Asks the policy's own function alone.
	 * @param thrown the exception
	 * @return its final verdict, or {@code null} if it has none
	 */
	default @Nullable Blame declaredBlame(Throwable thrown) {
		return null;
	}

	default Duration outageTimeout() {
		return Duration.ZERO;
	}

	/**
	 * Waits before a retry.
	 * @param wait how long
	 * @return whether the wait was cut short, because the session is ending
	 */
	default boolean awaitEnding(Duration wait) {
		return true;
	}

	/**
	 * Says whether the run goes on after a bad record.
	 * @return false under {@link ErrorPolicy#fail()}
	 */
	boolean toleratesBadRecords();

	@Nullable Group group();

	/**
	 * Gives the transactions of the writers that were opened before, to join one.
	 * @return the transactions
	 */
	List<Transaction> transactions();

	/**
	 * Makes a call, and repeats it while it fails for an outage.
	 * @param call the call
	 * @return what it threw if its rows are at fault, or {@code null} if it returned
	 * @throws SluiceException if the outage lasts, or the fault is not the rows'
	 */
	@Nullable Throwable tryThroughOutages(Call call);

	/**
	 * Code that may throw anything.
	 */
	@FunctionalInterface
	interface Call {

		void run() throws Exception;

	}

}
