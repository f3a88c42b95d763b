package dev.sluice.json.template;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

import dev.sluice.json.TemplateException;
import dev.sluice.json.internal.TextFiles;

/**
 * Translates librdkafka's TLS and SASL settings. None is ever ignored.
 */
final class LibrdkafkaSecurity {

	private static final String KEY = "ssl.keystore.key";

	private static final String CERTIFICATES = "ssl.truststore.certificates";

	private LibrdkafkaSecurity() {
	}

	static void translate(Map<String, String> settings) {
		settings.computeIfPresent("security.protocol", (key, value) -> value.toUpperCase(Locale.ROOT));
		settings.replace("ssl.endpoint.identification.algorithm", "none", "");
		// These values are the Java clients' defaults.
		settings.remove("enable.ssl.certificate.verification", "true");
		settings.remove("ssl.ca.location", "probe");
		inline(settings, "ssl.ca.location", CERTIFICATES);
		inline(settings, "ssl.certificate.location", "ssl.keystore.certificate.chain");
		inline(settings, "ssl.key.location", KEY);
		if (settings.containsKey(CERTIFICATES)) {
			settings.put("ssl.truststore.type", "PEM");
		}
		String key = settings.get(KEY);
		if (key != null) {
			settings.put("ssl.keystore.type", "PEM");
			if (key.contains("BEGIN RSA PRIVATE KEY") || key.contains("BEGIN EC PRIVATE KEY")) {
				throw new TemplateException("the private key is not in PKCS#8 form, which the Java clients need",
						"Convert it: openssl pkcs8 -topk8 -nocrypt -in old.key -out new.key");
			}
		}
		login(settings);
	}

	private static void inline(Map<String, String> settings, String fileKey, String contentKey) {
		String file = settings.remove(fileKey);
		if (file != null) {
			if (file.contains("-----BEGIN")) {
				throw new TemplateException(fileKey + " holds PEM text", "Save the text in a file, and give its path");
			}
			settings.put(contentKey, TemplateException.at(fileKey + "=" + file, () -> TextFiles.read(Path.of(file))));
		}
	}

	private static void login(Map<String, String> settings) {
		String user = settings.remove("sasl.username");
		String password = settings.remove("sasl.password");
		if (user == null && password == null) {
			return;
		}
		String mechanism = settings.getOrDefault("sasl.mechanism", "").toUpperCase(Locale.ROOT);
		if (user == null || user.isEmpty() || password == null || password.isEmpty()
				|| !mechanism.matches("PLAIN|SCRAM-SHA-(256|512)")) {
			throw new TemplateException("the login is incomplete",
					"Give sasl.username, sasl.password, and sasl.mechanisms as PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512");
		}
		settings.put("sasl.mechanism", mechanism);
		settings.put("sasl.jaas.config",
				"org.apache.kafka.common.security."
						+ (mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule")
						+ " required username=" + quoted(user) + " password=" + quoted(password) + ";");
	}

	private static String quoted(String text) {
		return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
	}

	/** Refuses a key that the Java clients lack, if it is about security. */
	static void refuseIfSecurity(String key) {
		if (key.matches("(?i)(.*[._-])?(ssl|sasl|security|https)[._-].*")) {
			throw new TemplateException("the security setting " + key + " has no translation for the Java clients",
					"Replace it with the Java clients' own setting, in this file or under spring.kafka");
		}
	}

}
