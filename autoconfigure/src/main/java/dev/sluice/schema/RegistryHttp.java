package dev.sluice.schema;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the registry, with the login, fail-over between servers and retries.
 * It follows no redirect, so a login reaches the configured servers only.
 */
final class RegistryHttp {

	static final int MAX_ANSWER_BYTES = 16 << 20;

	private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";

	private static final Set<Integer> RETRIABLE_STATUSES = Set.of(408, 429, 500, 502, 503, 504);

	private static final long LONGEST_WAIT_MILLIS = 20_000;

	private final HttpClient client;

	private final List<RegistryAddress> servers;

	private final @Nullable Supplier<RegistryLogin> login;

	private final Map<String, String> headers;

	private final RetrySettings retrySettings;

	private volatile int preferredServer;

	RegistryHttp(HttpClient client, List<RegistryAddress> servers, @Nullable Supplier<RegistryLogin> login,
			Map<String, String> headers, RetrySettings retrySettings) {
		this.client = client;
		this.servers = servers;
		this.login = login;
		this.headers = headers;
		this.retrySettings = retrySettings;
	}

	/** Checks a header here, because the JDK's own error would quote its value. */
	static String checkedHeaderValue(String name, String value) {
		try {
			HttpRequest.newBuilder().header(name, "");
		}
		catch (IllegalArgumentException ex) {
			throw new ConfigException("'" + name + "' cannot be set as a header of requests to the schema registry");
		}
		if (!value.strip().matches("\\p{Print}+")) {
			throw new ConfigException("The schema registry's header " + name
					+ " is empty, or holds a character that is not printable ASCII");
		}
		return value.strip();
	}

	/** Sends a GET, or a POST where there is a body. */
	Response call(String path, @Nullable JsonNode body) {
		Map<RegistryAddress, String> failures = new LinkedHashMap<>();
		try {
			for (int round = 0; round <= this.retrySettings.retries(); round++) {
				if (round > 0) {
					backOff(round);
				}
				int first = this.preferredServer;
				for (int i = 0; i < this.servers.size(); i++) {
					int index = (first + i) % this.servers.size();
					try {
						Response response = send(this.servers.get(index), path, body);
						this.preferredServer = index;
						return response;
					}
					catch (IOException ex) {
						failures.put(this.servers.get(index), ex.getMessage());
					}
				}
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new RegistryUnavailableException("Interrupted while waiting for the schema registry", ex);
		}
		throw new RegistryUnavailableException("The schema registry is unavailable after "
				+ (this.retrySettings.retries() + 1) + " tries of " + path + ": " + failures, null);
	}

	private void backOff(int round) throws InterruptedException {
		long longest = Math.min(LONGEST_WAIT_MILLIS,
				this.retrySettings.firstWait().toMillis() << Math.min(round - 1, 20));
		Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest + 1));
	}

	private Response send(RegistryAddress server, String path, @Nullable JsonNode body)
			throws IOException, InterruptedException {
		HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.base() + path))
			.header("Accept", MEDIA_TYPE + ", application/json");
		if (body != null) {
			request.header("Content-Type", MEDIA_TYPE).POST(BodyPublishers.ofString(body.toString()));
		}
		this.headers.forEach(request::setHeader);
		RegistryLogin login = loginFor(server);
		if (login != null) {
			request.header("Authorization", login.header());
		}
		ByteArrayOutputStream received = new ByteArrayOutputStream();
		int status = exchange(server, request.build(), received);
		String registry = "The schema registry at " + server;
		if (RETRIABLE_STATUSES.contains(status)) {
			throw new IOException("HTTP " + status);
		}
		if (status == 401) {
			throw new AuthenticationException(
					registry + ((login != null) ? " refused the login" : " wants a login") + " (HTTP 401)");
		}
		if (status == 403) {
			throw new AuthorizationException(registry + " does not let this login use " + path + " (HTTP 403)");
		}
		if (received.size() > MAX_ANSWER_BYTES) {
			throw new InvalidConfigurationException(
					registry + " answered " + path + " with more than " + (MAX_ANSWER_BYTES >> 20) + " MB");
		}
		JsonNode json = parse(received.toByteArray());
		String message = redact(json.path("message").asText(), login);
		return new Response(status, json, registry + " answered " + path + " with HTTP " + status
				+ (message.isEmpty() ? "" : ": " + message.substring(0, Math.min(message.length(), 1000))));
	}

	/** A server's error message may repeat what the request sent. */
	private String redact(String message, @Nullable RegistryLogin login) {
		List<String> secrets = new ArrayList<>((login != null) ? login.secrets() : List.of());
		this.headers.values().forEach((value) -> secrets.add(value.substring(value.indexOf(' ') + 1)));
		secrets.removeIf(String::isEmpty);
		secrets.sort(Comparator.comparingInt(String::length).reversed());
		String redacted = message;
		for (String secret : secrets) {
			redacted = redacted.replace(secret, "***");
		}
		return redacted.replaceAll("\\p{Cntrl}", " ");
	}

	private @Nullable RegistryLogin loginFor(RegistryAddress server) {
		if (this.login != null) {
			return this.login.get();
		}
		return (server.userInfo() != null) ? RegistryLogin.basic(server.userInfo()) : null;
	}

	// HttpRequest.timeout covers only the headers, so a body could stall for ever.
	private int exchange(RegistryAddress server, HttpRequest request, ByteArrayOutputStream received)
			throws IOException, InterruptedException {
		Future<HttpResponse<Void>> pending = this.client.sendAsync(request,
				BodyHandlers.ofByteArrayConsumer((chunk) -> chunk.filter((bytes) -> received.size() <= MAX_ANSWER_BYTES)
					.ifPresent(received::writeBytes)));
		try {
			return pending.get(this.retrySettings.timeout().toMillis(), TimeUnit.MILLISECONDS).statusCode();
		}
		catch (TimeoutException ex) {
			throw new IOException("no answer within " + this.retrySettings.timeout().toMillis() + " ms", ex);
		}
		catch (ExecutionException ex) {
			for (Throwable cause = ex; cause != null; cause = cause.getCause()) {
				if (cause instanceof CertificateException) {
					throw new AuthenticationException(
							"The certificate of the schema registry at " + server
									+ " is not trusted, or is for another host. Check the registry's TLS settings",
							cause);
				}
			}
			// The JDK's own message may quote what the server sent.
			throw new IOException(((ex.getCause() != null) ? ex.getCause() : ex).getClass().getSimpleName(), ex);
		}
		finally {
			pending.cancel(true);
		}
	}

	private static JsonNode parse(byte[] body) {
		try {
			return Objects.requireNonNullElse(JsonMapping.standard().codec(JsonNode.class).read(body),
					MissingNode.getInstance());
		}
		catch (JsonException ex) {
			return MissingNode.getInstance();
		}
	}

	record RetrySettings(Duration timeout, int retries, Duration firstWait) {

	}

	/**
	 * A server's response.
	 *
	 * @param status the HTTP status
	 * @param json the body, missing if it was not JSON
	 * @param description a sentence about it that is safe to log
	 */
	record Response(int status, JsonNode json, String description) {

		/**
		 * Whether the registry itself, not a server at a wrong URL, answered "not found".
		 */
		boolean isUnknown() {
			return this.status == 404 && this.json.path("error_code").asInt() / 100 == 404;
		}

		JsonNode success() {
			if (this.status / 100 != 2) {
				throw refusal((this.status == 404 || this.status / 100 == 3) ? "Check the registry's URL" : "");
			}
			return this.json;
		}

		InvalidConfigurationException refusal(String advice) {
			return new InvalidConfigurationException(
					advice.isEmpty() ? this.description : advice + ". " + this.description);
		}

		InvalidConfigurationException malformed() {
			return refusal("Check the registry's URL: the answer is not in the Schema Registry's format");
		}

	}

}
