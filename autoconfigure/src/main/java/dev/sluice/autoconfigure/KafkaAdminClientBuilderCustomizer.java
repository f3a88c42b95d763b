package dev.sluice.autoconfigure;

import dev.sluice.client.KafkaAdminClientBuilder;

/**
 * Changes every {@link KafkaAdminClientBuilder} that Spring prepares, on any cluster.
 * Beans of this type run in {@code @Order}, after properties and plug-in beans and before
 * the caller's own calls.
 */
@FunctionalInterface
public interface KafkaAdminClientBuilderCustomizer {

	void customize(KafkaAdminClientBuilder builder);

}
