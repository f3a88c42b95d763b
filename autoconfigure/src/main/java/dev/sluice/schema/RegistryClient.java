package dev.sluice.schema;

import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The way to one Schema Registry, with what it has answered so far. It is thread-safe,
 * connects on first use and needs no closing. Serdes that share it share its caches, also
 * across Kafka clusters.
 */
public final class RegistryClient {

	private final List<RegistryAddress> servers;

	private final RegistryApi api;

	private final BoundedCache<SchemaText, RowValidator> validators = new BoundedCache<>();

	private RegistryClient(Builder builder) {
		this.servers = builder.servers;
		this.api = new RegistryApi(new RegistryHttp(builder.http.connectTimeout(builder.timeout).build(), this.servers,
				builder.login, new RegistryHttp.Patience(builder.timeout, builder.retries, builder.retryWait)));
	}

	/**
	 * Starts a client.
	 * @param urls the registry's servers, separated by commas. Each may have a path, and
	 * a {@code user:password@}.
	 * @return its builder
	 */
	public static Builder builder(String urls) {
		return new Builder(RegistryAddress.parseAll(urls));
	}

	RegistryApi api() {
		return this.api;
	}

	RowValidator validator(SchemaText schema) {
		return this.validators.get(schema, (text) -> new RowValidator(text, this.api.referencedBy(text)));
	}

	@Override
	public String toString() {
		return "RegistryClient" + this.servers;
	}

	/**
	 * A client's settings.
	 */
	public static final class Builder {

		private final List<RegistryAddress> servers;

		private final HttpClient.Builder http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);

		private @Nullable Supplier<RegistryLogin> login;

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
		 * @param context whom to trust, and the client's certificate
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
