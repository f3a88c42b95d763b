package dev.sluice.autoconfigure.internal;

import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.LifecycleProcessor;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;

import dev.sluice.autoconfigure.SluiceConfigurationException;

/**
 * Has the application run one command in place of its real work. The context creates only
 * the beans that the command needs, and starts no stream, listener, server or schedule.
 * Once it is refreshed, and before any runner, the command runs and the application exits
 * with its result.
 */
public final class CommandMode implements BeanFactoryPostProcessor {

	/**
	 * The post-processors of {@code @KafkaListener} and its like, which start the
	 * listeners of a lazy bean as soon as it is created.
	 */
	private static final Pattern LISTENER_PROCESSOR = Pattern
		.compile(".*\\.internal\\w+ListenerAnnotation\\w*Processor");

	private final @Nullable Function<ConfigurableApplicationContext, Outcome> command;

	/**
	 * Makes the post-processor.
	 * @param command what to run, or {@code null} to leave the application as it is
	 */
	public CommandMode(@Nullable Function<ConfigurableApplicationContext, Outcome> command) {
		this.command = command;
	}

	@Override
	public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
		if (this.command == null) {
			return;
		}
		if (beanFactory
			.getSingleton(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME) instanceof IdleLifecycleProcessor) {
			throw new SluiceConfigurationException("Both sluice.simulate and sluice.repair are set.",
					"Run one after the other.");
		}
		for (String name : beanFactory.getBeanDefinitionNames()) {
			beanFactory.getBeanDefinition(name).setLazyInit(true);
			if (LISTENER_PROCESSOR.matcher(name).matches()) {
				remove(beanFactory, name);
			}
		}
		replace(beanFactory, AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME, new IdleLifecycleProcessor());
		replace(beanFactory, AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
				new CommandMulticaster(beanFactory, this.command));
	}

	private static void replace(ConfigurableListableBeanFactory beanFactory, String name, Object bean) {
		remove(beanFactory, name);
		beanFactory.registerSingleton(name, bean);
	}

	private static void remove(ConfigurableListableBeanFactory beanFactory, String name) {
		if (beanFactory.containsBeanDefinition(name)) {
			((BeanDefinitionRegistry) beanFactory).removeBeanDefinition(name);
		}
	}

	/**
	 * How a command ended.
	 *
	 * @param report what to print
	 * @param exitCode what to exit with
	 */
	public record Outcome(String report, int exitCode) {
	}

	/**
	 * Withholds the start-up events from the application, whose listeners would begin
	 * real work, and runs the command in their place.
	 */
	private static final class CommandMulticaster extends SimpleApplicationEventMulticaster {

		private final Function<ConfigurableApplicationContext, Outcome> command;

		CommandMulticaster(BeanFactory beanFactory, Function<ConfigurableApplicationContext, Outcome> command) {
			super(beanFactory);
			this.command = command;
		}

		@Override
		public void multicastEvent(ApplicationEvent event, @Nullable ResolvableType type) {
			if (event instanceof ApplicationStartedEvent started) {
				ConfigurableApplicationContext context = started.getApplicationContext();
				Outcome outcome = this.command.apply(context);
				System.out.println(outcome.report());
				// Boot would create these beans to ask them, and they may need a broker's
				// settings.
				Stream.of(context.getBeanNamesForType(ExitCodeGenerator.class, true, false))
					.forEach((name) -> remove(context.getBeanFactory(), name));
				System.exit(SpringApplication.exit(context, outcome::exitCode));
			}
			else if (!(event instanceof ContextRefreshedEvent)) {
				super.multicastEvent(event, type);
			}
		}

	}

	private static final class IdleLifecycleProcessor implements LifecycleProcessor {

		@Override
		public void start() {
		}

		@Override
		public void stop() {
		}

		@Override
		public void onRefresh() {
		}

		@Override
		public void onClose() {
		}

		@Override
		public boolean isRunning() {
			return true; // Boot announces the start only of a running context.
		}

	}

}
