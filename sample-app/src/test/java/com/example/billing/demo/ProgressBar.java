package com.example.billing.demo;

import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

/**
 * Draws one run at a time on a terminal's last line, and wipes it when the run ends. The
 * demo's runs are too short for a listener's one report a second, so it asks more often.
 */
final class ProgressBar implements RunListener {

	private static final int WIDTH = 30;

	private static final String WIPE = "\r\033[K";

	private final Executor soon = CompletableFuture.delayedExecutor(80, TimeUnit.MILLISECONDS);

	private final PrintStream out;

	private Run current;

	ProgressBar(PrintStream out) {
		this.out = out;
	}

	@Override
	public synchronized void started(Run run) {
		this.current = run;
		this.soon.execute(() -> draw(run));
	}

	private synchronized void draw(Run run) {
		if (run.equals(this.current)) {
			RunStatus status = run.status();
			this.out.print(WIPE + "  " + text(status.result().read(), status.expected().orElse(0)));
			this.soon.execute(() -> draw(run));
		}
	}

	/** A file does not know its number of rows, and gets a count with no bar. */
	static String text(long read, long total) {
		if (total == 0) {
			return String.format(Locale.ROOT, "%,d so far", read);
		}
		int filled = (int) Math.min(WIDTH, WIDTH * read / total);
		return String.format(Locale.ROOT, "[%s%s] %,d of %,d", "#".repeat(filled), ".".repeat(WIDTH - filled), read,
				total);
	}

	@Override
	public synchronized void finished(Run run, RunStatus status) {
		this.current = null;
		this.out.print(WIPE);
	}

}
