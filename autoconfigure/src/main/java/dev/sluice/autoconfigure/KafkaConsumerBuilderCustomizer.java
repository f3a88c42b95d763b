package dev.sluice.autoconfigure;

import dev.sluice.client.KafkaConsumerBuilder;

/**
 * Changes every {@link KafkaConsumerBuilder} that Spring prepares, on any cluster. Beans
 * of this type run in {@code @Order}, after properties and plug-in beans and before the
 * caller's own calls.
 */
@FunctionalInterface
public interface KafkaConsumerBuilderCustomizer {

	void customize(KafkaConsumerBuilder<?, ?> builder);

}
