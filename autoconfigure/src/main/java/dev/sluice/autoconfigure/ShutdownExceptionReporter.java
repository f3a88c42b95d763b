package dev.sluice.autoconfigure;

import dev.sluice.flow.RunCancelledException;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Keeps Boot from printing a stack trace when a shutdown cancels the run of an
 * {@code ApplicationRunner}. That is no failure, and the run has logged its summary.
 */
class ShutdownExceptionReporter implements SpringBootExceptionReporter {

	private final @Nullable ConfigurableApplicationContext context;

	ShutdownExceptionReporter(@Nullable ConfigurableApplicationContext context) {
		this.context = context;
	}

	@Override
	public boolean reportException(Throwable failure) {
		return failure instanceof RunCancelledException && this.context != null && this.context.isClosed();
	}

}
