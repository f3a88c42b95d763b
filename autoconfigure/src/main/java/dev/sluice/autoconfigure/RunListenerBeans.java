package dev.sluice.autoconfigure;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

/**
 * All {@link RunListener} beans as one. They are looked up for the first run, so that a
 * listener may itself depend on a source.
 */
final class RunListenerBeans implements RunListener {

	private static final Logger logger = LoggerFactory.getLogger(RunListenerBeans.class);

	private final Supplier<List<RunListener>> listeners;

	RunListenerBeans(ObjectProvider<RunListener> beans) {
		this.listeners = SingletonSupplier.of(() -> beans.orderedStream().toList());
	}

	@Override
	public void started(Run run) {
		tell((listener) -> listener.started(run));
	}

	@Override
	public void progress(Run run, RunStatus status) {
		tell((listener) -> listener.progress(run, status));
	}

	@Override
	public void finished(Run run, RunStatus status) {
		tell((listener) -> listener.finished(run, status));
	}

	private void tell(Consumer<RunListener> news) {
		for (RunListener listener : this.listeners.get()) {
			try {
				news.accept(listener);
			}
			catch (RuntimeException ex) {
				logger.warn("The run listener {} failed", listener.getClass().getName(), ex);
			}
		}
	}

}
