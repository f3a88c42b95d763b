package dev.sluice.autoconfigure.lookup;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextRefreshedEvent;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.kafka.LookupTable;

/**
 * Starts to load the {@link LookupTable} beans with the application, and reports their
 * health.
 */
@AutoConfiguration(after = SluiceAutoConfiguration.class)
@ConditionalOnBean(LookupTable.class)
public final class LookupAutoConfiguration {

	// By then KafkaAdmin has created the topics that the application declares.
	@Bean
	@ConditionalOnBooleanProperty(name = "sluice.stream-defaults.auto-start", matchIfMissing = true)
	ApplicationListener<ContextRefreshedEvent> sluiceLookupStarter(ObjectProvider<LookupTable<?>> tables) {
		return (event) -> tables.forEach(LookupTable::start);
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(HealthIndicator.class)
	static class Health {

		@Bean
		@ConditionalOnEnabledHealthIndicator("lookups")
		@ConditionalOnMissingBean(name = "lookupsHealthIndicator")
		HealthIndicator lookupsHealthIndicator(ListableBeanFactory beans) {
			return new LookupHealthIndicator(beans);
		}

	}

}
