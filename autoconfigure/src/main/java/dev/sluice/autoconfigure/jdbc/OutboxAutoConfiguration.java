package dev.sluice.autoconfigure.jdbc;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.autoconfigure.Endpoint;
import dev.sluice.autoconfigure.KafkaFlowBuilders;
import dev.sluice.autoconfigure.OutboxProperties;
import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.SluiceProperties;
import dev.sluice.autoconfigure.internal.ErrorPolicies;
import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.autoconfigure.internal.StartedNetwork;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.jdbc.Outbox;
import dev.sluice.kafka.KafkaDestination;

/**
 * The {@link Outbox} bean, and its relay as the network {@code outboxRelay}, which Spring
 * runs.
 */
@AutoConfiguration(after = { SluiceAutoConfiguration.class, SluiceJdbcAutoConfiguration.class })
@ConditionalOnClass(JdbcTemplate.class)
@ConditionalOnBean({ KafkaFlowBuilders.class, JdbcProperties.class })
@ConditionalOnBooleanProperty("sluice.outbox.enabled")
public final class OutboxAutoConfiguration {

	private static final String PREFIX = "sluice.outbox";

	private static final String RELAY = StartedNetwork.OUTBOX_RELAY;

	@Bean
	@ConditionalOnMissingBean
	@DependsOnDatabaseInitialization
	Outbox sluiceOutbox(SluiceProperties properties, JdbcProperties jdbc, SluiceRuntime runtime,
			ListableBeanFactory beans) {
		OutboxProperties outbox = properties.outbox();
		Outbox.Builder builder = Outbox.builder(new DataSourceBeans(beans).find(PREFIX, outbox.dataSource()))
			.initializeSchema(jdbc.initializeSchema())
			.mapping(runtime.mapping());
		OptionalProperty.apply(PREFIX + ".table", outbox.table(), builder::table);
		OptionalProperty.apply(PREFIX + ".poll-interval", outbox.pollInterval(), builder::pollInterval);
		OptionalProperty.apply(PREFIX + ".takeover-timeout", outbox.takeoverTimeout(), builder::takeoverTimeout);
		return builder.build();
	}

	@Bean(RELAY)
	@ConditionalOnMissingBean(name = RELAY)
	Network outboxRelay(Outbox outbox, SluiceProperties properties, KafkaFlowBuilders builders) {
		OutboxProperties relay = properties.outbox();
		// The rows are encoded already, so no serializer bean or class may be chosen.
		KafkaDestination.Builder<byte[]> topics = builders.destination(byte[].class,
				Endpoint.named(RELAY)
					.withCluster(relay.cluster())
					.withProperties(relay.properties())
					.withFormat("json", PREFIX));
		OptionalProperty.apply(PREFIX + ".transactional-id-prefix", relay.transactionalIdPrefix(),
				topics::transactionalIdPrefix);
		return outbox.relay(topics).onError(policy(relay)).named(RELAY);
	}

	@Bean
	StartedNetwork sluiceStartedOutboxRelay() {
		return new StartedNetwork(RELAY);
	}

	private static ErrorPolicy policy(OutboxProperties relay) {
		if (relay.deadLetterTopic() != null && relay.onError() != ErrorPolicy.Action.DEAD_LETTER) {
			throw new SluiceConfigurationException("The outbox has a dead-letter-topic, but would never write to it.",
					"Set " + PREFIX + ".on-error to dead-letter.");
		}
		return ErrorPolicies.of(relay.onError(), PREFIX + ".dead-letter-topic", relay.deadLetterTopic());
	}

}
