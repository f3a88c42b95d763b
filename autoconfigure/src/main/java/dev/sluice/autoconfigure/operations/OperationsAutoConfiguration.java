package dev.sluice.autoconfigure.operations;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

import dev.sluice.autoconfigure.internal.CommandMode;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.RunListener;

/**
 * Listeners that report on runs, each for a library that the application has, and the
 * repair commands.
 */
@AutoConfiguration
@EnableConfigurationProperties(OperationsProperties.class)
public final class OperationsAutoConfiguration {

	@Bean
	static CommandMode sluiceRepairMode(ConfigurableEnvironment environment) {
		return new CommandMode(RepairRequest.isPresentIn(environment) ? RepairCommand::run : null);
	}

	@Bean
	RunNames sluiceRunNames() {
		return new RunNames();
	}

	// Streams depends on beans that may run a network while they are created, so it is
	// asked later.
	@Bean
	SmartInitializingSingleton sluiceDeclaredRunNames(RunNames names, ObjectProvider<Streams> streams) {
		return () -> streams.ifAvailable((declared) -> names.declare(declared.names()));
	}

	@Bean
	RunRegistry sluiceRunRegistry(RunNames names) {
		return new RunRegistry(names);
	}

	@Bean
	RunListener sluiceProgressLog(OperationsProperties properties) {
		return new ProgressLog(properties.progressInterval());
	}

	@Bean
	RunListener sluiceRunEvents(ApplicationEventPublisher events) {
		return new RunEventPublisher(events);
	}

	// The registries are looked up at the first run, so a MeterBinder may depend on a
	// source.
	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(MeterRegistry.class)
	static class Meters {

		@Bean
		RunListener sluiceRunMeters(ObjectProvider<MeterRegistry> registry, RunNames names) {
			return new RunMeters(registry::getIfUnique, names);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(ObservationRegistry.class)
	static class Observations {

		@Bean
		RunListener sluiceRunObservations(ObjectProvider<ObservationRegistry> registry, RunNames names) {
			return new RunObservations(() -> registry.getIfUnique(() -> ObservationRegistry.NOOP), names);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(HealthIndicator.class)
	static class Health {

		@Bean
		@ConditionalOnEnabledHealthIndicator("sluice")
		@ConditionalOnMissingBean(name = "sluiceHealthIndicator")
		HealthIndicator sluiceHealthIndicator(RunRegistry runs, ObjectProvider<Streams> streams,
				OperationsProperties properties) {
			return new SluiceHealthIndicator(runs, streams, properties.stallTimeout());
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
	static class Actuator {

		@Bean
		@ConditionalOnAvailableEndpoint
		@ConditionalOnMissingBean
		SluiceEndpoint sluiceEndpoint(RunRegistry runs, ListableBeanFactory beans) {
			return new SluiceEndpoint(runs, beans);
		}

	}

}
