package dev.sluice.client.internal;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * Keeps passwords out of the exception that Kafka throws when it cannot create a client.
 */
final class SecretSettings {

	private static final String JAAS_PARSER = "org.apache.kafka.common.security.JaasConfig";

	private SecretSettings() {
	}

	/**
	 * Returns the failure itself, or a replacement if one of its messages may quote a
	 * secret.
	 */
	static KafkaException withoutSecrets(KafkaException failure, Map<String, Object> settings) {
		Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
		for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
			// The parser quotes the token at which it stopped, which is a part of the
			// password.
			if (Stream.of(cause.getStackTrace()).anyMatch((frame) -> frame.getClassName().equals(JAAS_PARSER))) {
				return new ConfigException("The setting sasl.jaas.config cannot be parsed. Write it as: LoginModule "
						+ "required name=\"value\"; with a backslash before each quote or backslash inside a value.");
			}
			for (Map.Entry<String, Object> setting : settings.entrySet()) {
				if (isRefusedSecret(setting, String.valueOf(cause.getMessage()))) {
					return new ConfigException("The setting " + setting.getKey() + " must be a String, but is a "
							+ setting.getValue().getClass().getName() + ".");
				}
			}
		}
		return failure;
	}

	// Kafka quotes a password that was given as a number or as another object.
	private static boolean isRefusedSecret(Map.Entry<String, Object> setting, String message) {
		ConfigDef.ConfigKey known = AdminClientConfig.configDef().configKeys().get(setting.getKey());
		return known != null && known.type == ConfigDef.Type.PASSWORD
				&& message.contains(" for configuration " + setting.getKey() + ":");
	}

}
