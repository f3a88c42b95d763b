package dev.sluice.client;

import java.util.Map;
import java.util.Properties;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.KafkaAdminClient;

import dev.sluice.client.internal.Assembly;
import dev.sluice.client.internal.Settings;

/**
 * Builds one {@link KafkaAdminClient} from settings and plug-in instances, by the rules
 * of {@link ClientBuilder}.
 */
public final class KafkaAdminClientBuilder extends ClientBuilder<KafkaAdminClientBuilder, Admin> {

	public KafkaAdminClientBuilder(Map<String, ?> config) {
		super(config);
	}

	public KafkaAdminClientBuilder(Properties config) {
		this(Settings.toMap(config));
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
		return assemble(Assembly::admin, (admin) -> admin);
	}

}
