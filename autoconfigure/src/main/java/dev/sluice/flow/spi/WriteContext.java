package dev.sluice.flow.spi;

import java.util.List;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * The run, as its writers see it.
 */
public interface WriteContext {

	String runName();

	boolean bounded();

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
