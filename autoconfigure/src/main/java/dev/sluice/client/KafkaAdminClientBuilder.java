package dev.sluice.client;

import java.util.Map;
import java.util.Properties;

import dev.sluice.client.internal.ClientFactory;
import dev.sluice.client.internal.ConfigMaps;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.KafkaAdminClient;

/**
 * Builds one {@link KafkaAdminClient} from settings and plug-in instances, by the rules
 * of {@link ClientBuilder}.
 */
public final class KafkaAdminClientBuilder extends ClientBuilder<KafkaAdminClientBuilder, Admin> {

	public KafkaAdminClientBuilder(Map<String, ?> config) {
		super(config);
	}

	public KafkaAdminClientBuilder(Properties config) {
		this(ConfigMaps.toMap(config));
	}

	public KafkaAdminClientBuilder(AdminClientConfig config) {
		this(config.originals());
	}

	/**
	 * Builds the client, without waiting for a broker.
	 * @return the client, which the caller closes
	 * @throws IllegalStateException if this builder has built before
	 */
	public KafkaAdminClient build() {
		return create(ClientFactory::admin, (admin) -> admin);
	}

}
