package dev.sluice.schema;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A client of one Schema Registry, which caches its responses. It is thread-safe,
 * connects on first use and needs no closing. Serdes that share it share its caches, also
 * across Kafka clusters.
 */
public final class RegistryClient {

	private final List<RegistryAddress> servers;

	private final RegistryApi api;

	private RegistryClient(Builder builder) {
		this.servers = builder.servers;
		this.api = new RegistryApi(new RegistryHttp(builder.http.connectTimeout(builder.timeout).build(), this.servers,
				builder.login, Map.copyOf(builder.headers),
				new RegistryHttp.RetrySettings(builder.timeout, builder.retries, builder.retryWait)));
	}

	/**
	 * Creates a builder.
	 * @param urls the registry's servers, separated by commas. Each may have a path, and
	 * a {@code user:password@}.
	 * @return the builder
	 */
	public static Builder builder(String urls) {
		return new Builder(RegistryAddress.parseAll(urls));
	}

	RegistryApi api() {
		return this.api;
	}

	@Override
	public String toString() {
		return "RegistryClient" + this.servers;
	}

	/**
	 * Builds a {@link RegistryClient}.
	 */
	public static final class Builder {

		private final List<RegistryAddress> servers;

		private final HttpClient.Builder http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);

		private @Nullable Supplier<RegistryLogin> login;

		private final Map<String, String> headers = new HashMap<>();

		private Duration timeout = Duration.ofSeconds(10);

		private int retries = 3;

		private Duration retryWait = Duration.ofMillis(250);

		private Builder(List<RegistryAddress> servers) {
			this.servers = servers;
		}

		public Builder basicAuth(String username, String password) {
			RegistryLogin basic = RegistryLogin.basic(username + ":" + password);
			return login(() -> basic);
		}

		public Builder bearerToken(String token) {
			RegistryLogin bearer = RegistryLogin.bearer(token);
			return login(() -> bearer);
		}

		/**
		 * Logs in with a token that changes.
		 * @param token asked before each request; its failure counts as an outage
		 * @return this builder
		 */
		public Builder bearerToken(Supplier<String> token) {
			return login(() -> RegistryLogin.bearer(current(token)));
		}

		/**
		 * Names the registry's logical cluster in each request, as Confluent Cloud needs
		 * with an OAuth token.
		 * @param id the cluster's id, such as {@code lsrc-abc123}
		 * @return this builder
		 */
		public Builder logicalCluster(String id) {
			return header("target-sr-cluster", id);
		}

		/**
		 * Names the identity pool in each request, as Confluent Cloud needs with an OAuth
		 * token.
		 * @param id the pool's id, such as {@code pool-abcd}
		 * @return this builder
		 */
		public Builder identityPoolId(String id) {
			return header("Confluent-Identity-Pool-Id", id);
		}

		/**
		 * Adds an HTTP header to each request. Its value is treated as a secret.
		 * @param name the header's name; {@code Authorization} counts as the login
		 * @param value its value
		 * @return this builder
		 */
		public Builder header(String name, String value) {
			String checked = RegistryHttp.checkedHeaderValue(name, value);
			if (name.equalsIgnoreCase("Authorization")) {
				return login(() -> RegistryLogin.of(checked));
			}
			this.headers.put(name, checked);
			return this;
		}

		private static String current(Supplier<String> token) {
			try {
				return token.get();
			}
			catch (RuntimeException ex) {
				throw new RegistryUnavailableException("Cannot get a bearer token for the schema registry", ex);
			}
		}

		private Builder login(Supplier<RegistryLogin> login) {
			if (this.login != null) {
				throw new ConfigException("The schema registry takes one login: a password or a bearer token");
			}
			this.login = login;
			return this;
		}

		/**
		 * Replaces the JVM's trust and keys. The server's host name is always checked.
		 * @param context the trusted certificates, and the client's certificate
		 * @param parameters the protocols and ciphers to allow
		 * @return this builder
		 */
		public Builder tls(SSLContext context, SSLParameters parameters) {
			this.http.sslContext(context).sslParameters(parameters);
			return this;
		}

		/**
		 * Limits one request to one server, from connecting to the last byte.
		 * @param timeout 10 seconds by default
		 * @return this builder
		 */
		public Builder timeout(Duration timeout) {
			if (timeout.toMillis() <= 0) {
				throw new ConfigException("The schema registry's timeout must be 1 ms or more");
			}
			this.timeout = timeout;
			return this;
		}

		/**
		 * Sets how often all servers are tried again after a network error or a 408, 429,
		 * 500, 502, 503 or 504.
		 * @param retries 3 by default
		 * @return this builder
		 */
		public Builder retries(int retries) {
			if (retries < 0) {
				throw new ConfigException("The schema registry's retries cannot be negative");
			}
			this.retries = retries;
			return this;
		}

		/**
		 * Sets the longest wait before the first retry. It doubles for each further one.
		 * @param wait 250 ms by default
		 * @return this builder
		 */
		public Builder retryWait(Duration wait) {
			if (wait.isNegative()) {
				throw new ConfigException("The schema registry's retry wait cannot be negative");
			}
			this.retryWait = wait;
			return this;
		}

		public RegistryClient build() {
			return new RegistryClient(this);
		}

	}

}
