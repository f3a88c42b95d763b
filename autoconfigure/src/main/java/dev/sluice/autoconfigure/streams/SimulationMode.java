package dev.sluice.autoconfigure.streams;

import java.nio.file.Path;
import java.util.stream.Stream;

import dev.sluice.json.simulation.Simulator;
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

/**
 * Implements {@code sluice.simulate}. The context creates only the beans that the
 * streams' processors need, and starts no listener, server or schedule. Once it is
 * refreshed, and before any runner, the simulations run and the application exits with
 * their result.
 */
final class SimulationMode implements BeanFactoryPostProcessor {

	private final @Nullable String folder;

	SimulationMode(@Nullable String folder) {
		this.folder = folder;
	}

	@Override
	public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
		if (this.folder == null) {
			return;
		}
		for (String name : beanFactory.getBeanDefinitionNames()) {
			beanFactory.getBeanDefinition(name).setLazyInit(true);
		}
		replace(beanFactory, AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME, new IdleLifecycleProcessor());
		replace(beanFactory, AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
				new SimulatingMulticaster(beanFactory, Path.of(this.folder.isBlank() ? "simulations" : this.folder)));
	}

	private static void replace(ConfigurableListableBeanFactory beanFactory, String name, Object bean) {
		if (beanFactory.containsBeanDefinition(name)) {
			((BeanDefinitionRegistry) beanFactory).removeBeanDefinition(name);
		}
		beanFactory.registerSingleton(name, bean);
	}

	/**
	 * Withholds the start-up events from the application, whose listeners would begin
	 * real work, and runs the simulations in their place.
	 */
	private static final class SimulatingMulticaster extends SimpleApplicationEventMulticaster {

		private final Path folder;

		SimulatingMulticaster(BeanFactory beanFactory, Path folder) {
			super(beanFactory);
			this.folder = folder;
		}

		@Override
		public void multicastEvent(ApplicationEvent event, @Nullable ResolvableType type) {
			if (event instanceof ApplicationStartedEvent started) {
				ConfigurableApplicationContext context = started.getApplicationContext();
				Simulator.Report report = context.getBean(Simulator.class).run(this.folder);
				System.out.println(report.text());
				// Boot would create these beans to ask them, and they may need a broker's
				// settings.
				Stream.of(context.getBeanNamesForType(ExitCodeGenerator.class, true, false))
					.filter(context::containsBeanDefinition)
					.forEach(((BeanDefinitionRegistry) context.getBeanFactory())::removeBeanDefinition);
				System.exit(SpringApplication.exit(context, () -> (report.failed() == 0) ? 0 : 1));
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
