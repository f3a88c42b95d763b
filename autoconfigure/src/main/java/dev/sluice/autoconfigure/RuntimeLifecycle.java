package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

import dev.sluice.flow.SluiceRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationContextEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.ContextRestartedEvent;
import org.springframework.context.event.ContextStoppedEvent;
import org.springframework.core.Ordered;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Starts and stops the {@link SluiceRuntime} with its application context.
 * <p>
 * Closing has two steps. First the runs that are at work are stopped, while every bean
 * that they use is still running. New runs are accepted until the web server and the
 * message listeners have finished their last work, which would otherwise fail. Then those
 * are stopped too, before Spring waits for its schedulers.
 */
final class RuntimeLifecycle implements BeanFactoryInitializer<ListableBeanFactory>, SmartLifecycle,
		ApplicationListener<ApplicationContextEvent>, Ordered, DisposableBean {

	private static final Logger logger = LoggerFactory.getLogger(RuntimeLifecycle.class);

	private final SluiceRuntime runtime;

	private final ApplicationContext context;

	private final List<Supplier<?>> lazyBeans;

	private volatile boolean running;

	/**
	 * @param lazyBeans the runtime's suppliers, which look up their beans when first
	 * called
	 */
	RuntimeLifecycle(SluiceRuntime runtime, ApplicationContext context, List<Supplier<?>> lazyBeans) {
		this.runtime = runtime;
		this.context = context;
		this.lazyBeans = lazyBeans;
	}

	/** Runs before the application's beans are created, since they may start runs. */
	@Override
	public void initialize(ListableBeanFactory beanFactory) {
		startRuntime();
	}

	@Override
	public void start() {
		startRuntime();
		this.running = true;
	}

	@Override
	public void onApplicationEvent(ApplicationContextEvent event) {
		if (!event.getApplicationContext().equals(this.context)) {
			return;
		}
		if (event instanceof ContextClosedEvent) {
			this.runtime.stopRuns();
			lookUpBeans();
		}
		else if (event instanceof ContextStoppedEvent) {
			// This includes the pause of a cached test context.
			this.runtime.withdraw();
		}
		else if (event instanceof ContextRestartedEvent) {
			startRuntime();
		}
	}

	/**
	 * A context that no {@code SpringApplication} started, such as a test's, is not the
	 * whole JVM.
	 */
	private void startRuntime() {
		this.runtime.start(this.context.containsBean("springApplicationArguments"));
	}

	/**
	 * A destroy method may start the first run, when Spring no longer hands out beans.
	 */
	private void lookUpBeans() {
		try {
			this.lazyBeans.forEach((bean) -> Objects.requireNonNull(bean.get()));
		}
		catch (BeansException ex) {
			logger.debug("A run that starts from now on will fail for this reason", ex);
		}
	}

	@Override
	public void stop() {
		this.runtime.stop();
		this.running = false;
	}

	@Override
	public void destroy() {
		this.runtime.close();
	}

	@Override
	public boolean isRunning() {
		return this.running;
	}

	/** Nothing would restart a stream that the application started itself. */
	@Override
	public boolean isPauseable() {
		return false;
	}

	@Override
	public int getPhase() {
		return ExecutorConfigurationSupport.DEFAULT_PHASE + 1;
	}

	@Override
	public int getOrder() {
		return HIGHEST_PRECEDENCE;
	}

	@Override
	public boolean supportsAsyncExecution() {
		return false;
	}

}
