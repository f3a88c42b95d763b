package dev.sluice.autoconfigure;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A Schema Registry that speaks Confluent's protocol.
 *
 * @param url Addresses of its servers, which are tried in turn.
 * @param username User name, or API key, for Basic authentication.
 * @param password Password, or API secret, for Basic authentication.
 * @param bearerToken Token for Bearer authentication.
 * @param logicalCluster Id of the registry's logical cluster, which Confluent Cloud needs
 * with an OAuth token.
 * @param identityPoolId Id of the identity pool, which Confluent Cloud needs with an
 * OAuth token.
 * @param ssl TLS settings.
 * @param timeout Longest time for one request to one server.
 * @param retries How often all servers are tried again during an outage.
 * @param retryWait Longest wait before the first retry. It doubles for each further one.
 */
@ConfigurationProperties(prefix = SchemaRegistryProperties.PREFIX, ignoreUnknownFields = false)
public record SchemaRegistryProperties(@DefaultValue List<String> url, @Nullable String username,
		@Nullable String password, @Nullable String bearerToken, @Nullable String logicalCluster,
		@Nullable String identityPoolId, @NestedConfigurationProperty @DefaultValue ClusterProperties.Ssl ssl,
		@Nullable Duration timeout, @Nullable Integer retries, @Nullable Duration retryWait) {

	/** Where the registry that all clusters share is set. */
	public static final String PREFIX = "sluice.schema-registry";

	// Even the addresses may hold credentials.
	@Override
	public String toString() {
		return "SchemaRegistryProperties";
	}

}
