package dev.sluice.autoconfigure;

import dev.sluice.client.KafkaStreamsBuilder;

/**
 * Changes every {@link KafkaStreamsBuilder} that Spring prepares, on any cluster. Beans
 * of this type run in {@code @Order}, after properties and plug-in beans and before the
 * caller's own calls.
 */
@FunctionalInterface
public interface KafkaStreamsBuilderCustomizer {

	void customize(KafkaStreamsBuilder builder);

}
