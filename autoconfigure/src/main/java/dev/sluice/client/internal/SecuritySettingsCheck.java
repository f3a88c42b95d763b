package dev.sluice.client.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;

import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Makes a consumer of Kafka 4.1 refuse wrong TLS or SASL settings in its constructor, as
 * later versions do. With {@code group.protocol=consumer}, 4.1 applies them on a
 * background thread. That thread logs the error, perhaps with a password, and dies, and
 * each call on the consumer then waits for ever.
 */
final class SecuritySettingsCheck {

	private static final boolean NEEDED = kafkaVersion().startsWith("4.1.");

	private SecuritySettingsCheck() {
	}

	/** Lets an admin client, which applies the settings at once, throw what is wrong. */
	static void beforeConsumer(Map<String, Object> settings) {
		Object security = settings.getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "PLAINTEXT");
		if (NEEDED && ClientFactory.usesConsumerProtocol(settings) && !"PLAINTEXT".equals(security)) {
			ClientFactory.adminLike(settings).close(Duration.ZERO);
		}
	}

	private static String kafkaVersion() {
		Properties properties = new Properties();
		try (InputStream content = KafkaConsumer.class.getResourceAsStream("/kafka/kafka-version.properties")) {
			if (content != null) {
				properties.load(content);
			}
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		return properties.getProperty("version", "");
	}

}
