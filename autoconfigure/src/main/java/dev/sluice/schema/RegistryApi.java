package dev.sluice.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schema.RegistryHttp.Response;
import dev.sluice.schema.internal.BoundedCache;
import dev.sluice.schema.internal.ResolvedSchema;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import static dev.sluice.schema.RegistryAddress.encode;

/**
 * The registry's REST calls. Every successful response is cached.
 */
final class RegistryApi {

	private static final int MAX_REFERENCES = 500;

	private final RegistryHttp http;

	private final BoundedCache<String, Optional<String>> associations = new BoundedCache<>();

	private final BoundedCache<Request, RegisteredSchema> schemas = new BoundedCache<>();

	private final BoundedCache<String, ContractRules> latestRules = new BoundedCache<>();

	private final BoundedCache<SchemaText, ResolvedSchema> resolved = new BoundedCache<>();

	RegistryApi(RegistryHttp http) {
		this.http = http;
	}

	/** The subject associated with a topic's "key" or "value" in one cluster. */
	Optional<String> associatedSubject(String clusterId, String topic, String part) {
		return this.associations.get("/associations/resources/" + encode(clusterId) + "/" + encode(topic)
				+ "?resourceType=topic&associationType=" + part, (path) -> {
					Response response = this.http.call(path, null);
					if (response.status() == 404) {
						return Optional.empty();
					}
					JsonNode found = response.success();
					List<String> subjects = found.valueStream().map((each) -> each.path("subject").asText()).toList();
					if (!found.isArray() || subjects.contains("")) {
						throw response.malformed();
					}
					if (subjects.size() > 1) {
						throw new InvalidConfigurationException(
								"The schema registry associates several subjects with the " + part + "s of topic '"
										+ topic + "' in cluster " + clusterId + ": " + subjects);
					}
					return subjects.stream().findFirst();
				});
	}

	RegisteredSchema register(String subject, SchemaText text, boolean normalize) {
		return schema(new Request("/subjects/" + encode(subject) + "/versions?normalize=" + normalize, text, subject),
				(response) -> response.refusal("Cannot register the schema under subject '" + subject + "'"));
	}

	RegisteredSchema lookUp(String subject, SchemaText text, boolean normalize) {
		return schema(new Request("/subjects/" + encode(subject) + "?normalize=" + normalize, text, subject),
				(response) -> response.refusal("Subject '" + subject + "' does not hold this schema. "
						+ "Register it, or write with the subject's latest schema"));
	}

	RegisteredSchema latest(String subject) {
		return schema(new Request("/subjects/" + encode(subject) + "/versions/latest", null, subject),
				(response) -> response
					.refusal("Subject '" + subject + "' has no schema. Register one, or give the writer a schema"));
	}

	/**
	 * Returns the rules of a subject's latest schema, or none if it has no schema yet.
	 */
	ContractRules latestRules(String subject) {
		return this.latestRules.get("/subjects/" + encode(subject) + "/versions/latest", (path) -> {
			Response response = this.http.call(path, null);
			return ContractRules.of((response.status() == 404) ? MissingNode.getInstance() : response.success());
		});
	}

	/** The subject selects the registry's context, within which ids are unique. */
	RegisteredSchema byId(int id, @Nullable String subject) {
		RegisteredSchema found = schema(
				new Request("/schemas/ids/" + id + ((subject != null) ? "?subject=" + encode(subject) : ""), null,
						subject),
				(response) -> new UnknownSchemaException("id " + id));
		return new RegisteredSchema(id, found.version(), found.guid(), found.schema(), found.rules());
	}

	RegisteredSchema byGuid(UUID guid) {
		return schema(new Request("/schemas/guids/" + guid, null, null),
				(response) -> new UnknownSchemaException("GUID " + guid));
	}

	/** Fetches all the schemas that one refers to, directly or not. */
	ResolvedSchema resolve(SchemaText schema) {
		return this.resolved.get(schema, (root) -> new ResolvedSchema(root.text(), referencedBy(root)));
	}

	private Map<String, String> referencedBy(SchemaText root) {
		Map<String, String> found = new LinkedHashMap<>();
		addReferences(root, new HashMap<>(), new HashSet<>(), found);
		return found;
	}

	// A schema's own references are claimed before those of the schemas that it refers
	// to, so the nearest reference wins where two have one name.
	private void addReferences(SchemaText schema, Map<String, SchemaReference> chosen, Set<String> visited,
			Map<String, String> found) {
		schema.references().forEach((reference) -> chosen.putIfAbsent(reference.name(), reference));
		if (chosen.size() > MAX_REFERENCES) {
			throw new InvalidConfigurationException("A schema refers to more than " + MAX_REFERENCES + " others");
		}
		for (SchemaReference reference : schema.references()) {
			if (visited.add(reference.name())) {
				SchemaText text = referenced(chosen.getOrDefault(reference.name(), reference));
				addReferences(text, chosen, visited, found);
				found.put(reference.name(), text.text());
			}
		}
	}

	private SchemaText referenced(SchemaReference reference) {
		return schema(
				new Request("/subjects/" + encode(reference.subject()) + "/versions/" + reference.version(), null,
						reference.subject()),
				(response) -> response.refusal("Cannot resolve the reference '" + reference.name() + "'"))
			.schema();
	}

	private RegisteredSchema schema(Request request, Function<Response, RuntimeException> ifUnknown) {
		return this.schemas.get(request, (key) -> {
			SchemaText sent = request.body();
			Response response = this.http.call(request.path(), (sent != null) ? json(sent) : null);
			if (response.isUnknown()) {
				throw ifUnknown.apply(response);
			}
			if (response.status() == 409) {
				throw response.refusal("The schema is not compatible with the subject's earlier versions");
			}
			JsonNode json = response.success();
			boolean hasId = json.path("id").isInt() || request.path().startsWith("/schemas/");
			if (!hasId || (sent == null && !json.path("schema").isTextual())) {
				throw response.malformed();
			}
			int id = json.path("id").asInt(-1);
			int version = json.path("version").asInt(-1);
			if (sent == null) {
				return new RegisteredSchema(id, version, guid(response), text(json).inContextOf(request.subject()),
						ContractRules.of(json));
			}
			// A registry may add rules to a new schema, and still
			// respond with its id alone.
			boolean complete = json.has("schema") || json.hasNonNull("ruleSet");
			return new RegisteredSchema(id, version, guid(response), sent,
					complete ? ContractRules.of(json) : justRegistered(id, request.subject()).rules());
		});
	}

	RegisteredSchema justRegistered(int id, @Nullable String subject) {
		try {
			return byId(id, subject);
		}
		catch (UnknownSchemaException ex) {
			throw new RegistryUnavailableException(ex.getMessage() + " yet, although it has just registered it", null);
		}
	}

	private static @Nullable UUID guid(Response response) {
		try {
			return response.json().hasNonNull("guid") ? UUID.fromString(response.json().get("guid").asText()) : null;
		}
		catch (IllegalArgumentException ex) {
			throw response.malformed();
		}
	}

	private static SchemaText text(JsonNode json) {
		List<SchemaReference> references = new ArrayList<>();
		for (JsonNode reference : json.path("references")) {
			references.add(new SchemaReference(reference.path("name").asText(), reference.path("subject").asText(),
					reference.path("version").asInt()));
		}
		// The protocol leaves out the type of an Avro schema.
		return new SchemaText(json.path("schemaType").asText("AVRO"), json.path("schema").asText(),
				List.copyOf(references))
			.inContextOf(json.path("subject").textValue());
	}

	private static JsonNode json(SchemaText text) {
		ObjectNode body = JsonNodeFactory.instance.objectNode()
			.put("schemaType", text.type())
			.put("schema", text.text());
		ArrayNode references = body.putArray("references");
		for (SchemaReference reference : text.references()) {
			references.addObject()
				.put("name", reference.name())
				.put("subject", reference.subject())
				.put("version", reference.version());
		}
		return body;
	}

	private record Request(String path, @Nullable SchemaText body, @Nullable String subject) {

	}

	/**
	 * The registry has no such id or GUID. The caller decides whether a record or a
	 * setting is wrong.
	 */
	static final class UnknownSchemaException extends RuntimeException {

		UnknownSchemaException(String what) {
			super("The schema registry has no schema with " + what);
		}

	}

}
