package dev.sluice.autoconfigure;

import dev.sluice.client.KafkaProducerBuilder;

/**
 * Changes every {@link KafkaProducerBuilder} that Spring prepares, on any cluster. Beans
 * of this type run in {@code @Order}, after properties and plug-in beans and before the
 * caller's own calls.
 */
@FunctionalInterface
public interface KafkaProducerBuilderCustomizer {

	void customize(KafkaProducerBuilder<?, ?> builder);

}
