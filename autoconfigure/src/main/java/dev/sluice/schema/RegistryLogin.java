package dev.sluice.schema;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;

import org.apache.kafka.common.config.ConfigException;

/**
 * An {@code Authorization} header, and the secrets that messages must not repeat.
 */
final class RegistryLogin {

	private final String header;

	private final List<String> secrets;

	private RegistryLogin(String scheme, String credentials, String plain) {
		this.header = scheme + " " + credentials;
		this.secrets = plain.isEmpty() ? List.of(credentials) : List.of(credentials, plain);
	}

	static RegistryLogin basic(String userInfo) {
		return new RegistryLogin("Basic", Base64.getEncoder().encodeToString(userInfo.getBytes(StandardCharsets.UTF_8)),
				userInfo.substring(userInfo.indexOf(':') + 1));
	}

	static RegistryLogin bearer(String token) {
		// A token read from a file ends in a line break. The JDK would quote a bad one.
		String stripped = token.strip();
		if (!stripped.matches("\\p{Graph}+")) {
			throw new ConfigException("The schema registry's bearer token is empty, or holds a space or a character "
					+ "that is not printable ASCII");
		}
		return new RegistryLogin("Bearer", stripped, "");
	}

	String header() {
		return this.header;
	}

	String redact(String text) {
		String result = text;
		for (String secret : this.secrets) {
			result = result.replace(secret, "***");
		}
		return result;
	}

}
