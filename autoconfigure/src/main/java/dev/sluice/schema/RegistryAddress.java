package dev.sluice.schema;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * One server of a registry.
 *
 * @param base its URL, without a login or a closing slash
 * @param userInfo the {@code user:password} that the URL held
 */
record RegistryAddress(String base, @Nullable String userInfo) {

	static List<RegistryAddress> parseAll(String urls) {
		List<RegistryAddress> all = Arrays.stream(urls.split(","))
			.map(String::strip)
			.filter((url) -> !url.isEmpty())
			.map(RegistryAddress::parse)
			.toList();
		if (all.isEmpty()) {
			throw new ConfigException("The schema registry's URL is empty");
		}
		return all;
	}

	private static RegistryAddress parse(String url) {
		// A URL that does not parse may hold a password anywhere, so it is not quoted.
		String problem = "Each schema registry URL must look like http(s)://host:port/optional/path, "
				+ "with special characters of a password percent-encoded";
		try {
			URI uri = new URI(url);
			boolean http = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
			if (!http || uri.getHost() == null || uri.getPort() > 65_535 || uri.getRawQuery() != null
					|| uri.getRawFragment() != null || uri.getRawPath().contains("@")) {
				throw new ConfigException(problem);
			}
			return new RegistryAddress(uri.getScheme() + "://" + uri.getHost()
					+ ((uri.getPort() >= 0) ? ":" + uri.getPort() : "") + uri.getRawPath().replaceFirst("/$", ""),
					uri.getUserInfo());
		}
		catch (URISyntaxException ex) {
			throw new ConfigException(problem);
		}
	}

	/** Percent-encodes a name as one path segment or query value. */
	static String encode(String name) {
		if (name.isEmpty() || name.equals(".") || name.equals("..")) {
			throw new InvalidConfigurationException("'" + name + "' cannot be a name in the schema registry");
		}
		return URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
	}

	@Override
	public String toString() {
		return this.base;
	}

}
