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

	private RegistryLogin(String header, List<String> secrets) {
		this.header = header;
		this.secrets = secrets;
	}

	static RegistryLogin of(String header) {
		return new RegistryLogin(header, List.of(header.substring(header.indexOf(' ') + 1)));
	}

	static RegistryLogin basic(String userInfo) {
		String encoded = Base64.getEncoder().encodeToString(userInfo.getBytes(StandardCharsets.UTF_8));
		// Where a URL has a token and no password, the token is the whole user info.
		return new RegistryLogin("Basic " + encoded, List.of(encoded, userInfo.substring(userInfo.indexOf(':') + 1)));
	}

	static RegistryLogin bearer(String token) {
		// A token read from a file ends in a line break. The JDK's own check would
		// quote an invalid token.
		String stripped = token.strip();
		if (!stripped.matches("\\p{Graph}+")) {
			throw new ConfigException("The schema registry's bearer token is empty, or holds a space or a character "
					+ "that is not printable ASCII");
		}
		return of("Bearer " + stripped);
	}

	String header() {
		return this.header;
	}

	List<String> secrets() {
		return this.secrets;
	}

}
