package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Map;

import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A further cluster. It inherits nothing from {@code spring.kafka.*}.
 *
 * @param bootstrapServers Addresses of its brokers, as host:port.
 * @param clusterId Id that the cluster must have. A source or destination that reaches
 * another fails before it reads or writes.
 * @param security Security settings.
 * @param ssl TLS settings.
 * @param sasl SASL callback handlers.
 * @param schemaRegistry The Schema Registry of this cluster.
 * @param properties Kafka's own settings, for all clients of this cluster.
 */
public record ClusterProperties(@DefaultValue List<String> bootstrapServers, @Nullable String clusterId,
		@DefaultValue Security security, @DefaultValue Ssl ssl, @DefaultValue Sasl sasl,
		@Nullable SchemaRegistryProperties schemaRegistry, @DefaultValue Map<String, String> properties) {

	// The properties hold credentials.
	@Override
	public String toString() {
		return "Cluster at " + this.bootstrapServers;
	}

	/**
	 * How clients talk to the brokers.
	 *
	 * @param protocol Security protocol: PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
	 */
	public record Security(@Nullable SecurityProtocol protocol) {
	}

	/**
	 * Keys and certificates.
	 *
	 * @param bundle Name of the SSL bundle to use.
	 */
	public record Ssl(@Nullable String bundle) {
	}

	/**
	 * Beans that take part in logging in. They hold credentials, so a cluster gets only
	 * those that it names.
	 *
	 * @param loginCallbackHandler Name of the AuthenticateCallbackHandler bean that gets
	 * the login's credentials or token.
	 * @param clientCallbackHandler Name of the AuthenticateCallbackHandler bean that
	 * answers the mechanism on each connection.
	 */
	public record Sasl(@Nullable String loginCallbackHandler, @Nullable String clientCallbackHandler) {
	}

}
