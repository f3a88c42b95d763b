package dev.sluice.schema;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;

import javax.net.ssl.SSLContext;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;

/**
 * A small registry on loopback, for what the real one lacks: associations, GUIDs, logins
 * and outages.
 */
public final class StubRegistry implements AutoCloseable {

	private static final ObjectMapper JSON = new ObjectMapper();

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private final HttpServer server;

	private final List<ObjectNode> versions = new CopyOnWriteArrayList<>();

	private final Map<String, List<String>> associations = new ConcurrentHashMap<>();

	private final List<String> requests = new CopyOnWriteArrayList<>();

	private volatile Function<HttpExchange, Reply> interceptor = (exchange) -> null;

	public StubRegistry() {
		this(null);
	}

	public StubRegistry(SSLContext tls) {
		try {
			InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
			this.server = (tls != null) ? HttpsServer.create(address, 0) : HttpServer.create(address, 0);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		if (this.server instanceof HttpsServer https) {
			https.setHttpsConfigurator(new HttpsConfigurator(tls));
		}
		this.server.setExecutor(this.threads);
		this.server.createContext("/", this::handle);
		this.server.start();
	}

	public String url() {
		return ((this.server instanceof HttpsServer) ? "https" : "http") + "://127.0.0.1:"
				+ this.server.getAddress().getPort() + "/sr";
	}

	public RegistryClient client() {
		return RegistryClient.builder(url()).retryWait(Duration.ofMillis(1)).build();
	}

	/** Each request so far, as "GET /path?query". */
	public List<String> requests() {
		return this.requests;
	}

	public List<String> subjects() {
		return this.versions.stream().map((each) -> each.get("subject").asText()).toList();
	}

	public JsonNode schemaOf(String subject) throws IOException {
		return JSON.readTree(find(inSubject(subject)).get("schema").asText());
	}

	/** Lets a function answer first. Where it gives null, the registry answers. */
	public void intercept(Function<HttpExchange, Reply> interceptor) {
		this.interceptor = interceptor;
	}

	public void requireLogin(String authorization) {
		requireHeaders(Map.of("Authorization", authorization));
	}

	public void requireHeaders(Map<String, String> headers) {
		intercept((exchange) -> headers.entrySet()
			.stream()
			.allMatch((header) -> header.getValue().equals(exchange.getRequestHeaders().getFirst(header.getKey())))
					? null : new Reply(401, ""));
	}

	public void associate(String clusterId, String topic, String part, String... subjects) {
		this.associations.put(clusterId + "/" + topic + "?resourceType=topic&associationType=" + part,
				List.of(subjects));
	}

	/** Adds a version, and gives its entry for a test to read or change. */
	public synchronized ObjectNode add(String subject, String schema, SchemaReference... references) {
		ObjectNode entry = JSON.createObjectNode()
			.put("subject", subject)
			.put("version", (int) this.versions.stream().filter(inSubject(subject)).count() + 1)
			.put("id", this.versions.size() + 1)
			.put("guid", UUID.randomUUID().toString())
			.put("schemaType", "JSON")
			.put("schema", schema);
		entry.set("references", JSON.valueToTree(references));
		this.versions.add(entry);
		return entry;
	}

	/** Gives a version a rule named "protect", and returns the rule. */
	public static ObjectNode addRule(ObjectNode version, String group, String type, String mode) {
		return version.withObjectProperty("ruleSet")
			.withArrayProperty(group)
			.addObject()
			.put("name", "protect")
			.put("kind", "TRANSFORM")
			.put("type", type)
			.put("mode", mode);
	}

	private void handle(HttpExchange exchange) throws IOException {
		try (exchange) {
			this.requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI().toString().substring(3));
			Reply reply = this.interceptor.apply(exchange);
			reply = (reply != null) ? reply : answer(exchange);
			exchange.sendResponseHeaders(reply.status(), 0);
			exchange.getResponseBody().write(reply.body().getBytes(StandardCharsets.UTF_8));
		}
	}

	private Reply answer(HttpExchange exchange) throws IOException {
		List<String> path = Arrays.stream(exchange.getRequestURI().getRawPath().split("/"))
			.skip(2)
			.map((segment) -> URLDecoder.decode(segment, StandardCharsets.UTF_8))
			.toList();
		if (path.get(0).equals("associations")) {
			String key = path.get(2) + "/" + path.get(3) + "?" + exchange.getRequestURI().getQuery();
			return new Reply(200,
					JSON.writeValueAsString(this.associations.getOrDefault(key, List.of())
						.stream()
						.map((subject) -> Map.of("subject", subject))
						.toList()));
		}
		if (path.get(0).equals("schemas")) {
			return found(find(has(path.get(1).equals("ids") ? "id" : "guid", path.get(2))), 40403);
		}
		if (exchange.getRequestMethod().equals("GET")) {
			return found(
					find(inSubject(path.get(1))
						.and((entry) -> path.get(3).equals("latest") || has("version", path.get(3)).test(entry))),
					40401);
		}
		JsonNode body = JSON.readTree(exchange.getRequestBody());
		ObjectNode known = find(inSubject(path.get(1)).and(has("schema", body.get("schema").asText())));
		if (known == null && path.size() == 3) {
			known = add(path.get(1), body.get("schema").asText(),
					JSON.treeToValue(body.get("references"), SchemaReference[].class))
				.put("schemaType", body.get("schemaType").asText());
		}
		return found(known, 40403);
	}

	private ObjectNode find(Predicate<ObjectNode> wanted) {
		return this.versions.stream().filter(wanted).reduce(null, (earlier, later) -> later);
	}

	private static Predicate<ObjectNode> inSubject(String subject) {
		return has("subject", subject);
	}

	private static Predicate<ObjectNode> has(String field, String value) {
		return (entry) -> entry.path(field).asText().equals(value);
	}

	private static Reply found(ObjectNode entry, int errorCode) {
		return (entry != null) ? new Reply(200, entry.toString())
				: new Reply(404, "{\"error_code\":" + errorCode + ",\"message\":\"Not found\"}");
	}

	@Override
	public void close() {
		this.server.stop(0);
		this.threads.shutdownNow();
	}

	public record Reply(int status, String body) {

	}

}
