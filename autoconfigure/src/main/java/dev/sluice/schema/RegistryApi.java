package dev.sluice.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schema.RegistryHttp.Answer;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import static dev.sluice.schema.RegistryAddress.encode;

/**
 * The registry's calls, each answered once and then from memory.
 */
final class RegistryApi {

	private static final int MAX_REFERENCES = 500;

	private final RegistryHttp http;

	private final BoundedCache<String, Optional<String>> associations = new BoundedCache<>();

	private final BoundedCache<Request, RegisteredSchema> schemas = new BoundedCache<>();

	RegistryApi(RegistryHttp http) {
		this.http = http;
	}

	/** The subject associated with a topic's "key" or "value" in one cluster. */
	Optional<String> associatedSubject(String clusterId, String topic, String part) {
		return this.associations.get("/associations/resources/" + encode(clusterId) + "/" + encode(topic)
				+ "?resourceType=topic&associationType=" + part, (path) -> {
					Answer answer = this.http.call(path, null);
					if (answer.status() == 404) {
						return Optional.empty();
					}
					JsonNode found = answer.success();
					List<String> subjects = found.valueStream().map((each) -> each.path("subject").asText()).toList();
					if (!found.isArray() || subjects.contains("")) {
						throw answer.malformed();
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
		return schema(new Request("/subjects/" + encode(subject) + "/versions?normalize=" + normalize, text),
				(answer) -> answer.refusal("Cannot register the schema under subject '" + subject + "'"));
	}

	RegisteredSchema lookUp(String subject, SchemaText text, boolean normalize) {
		return schema(new Request("/subjects/" + encode(subject) + "?normalize=" + normalize, text),
				(answer) -> answer.refusal("Subject '" + subject + "' does not hold this schema. "
						+ "Register it, or write with the subject's latest schema"));
	}

	RegisteredSchema latest(String subject) {
		return schema(new Request("/subjects/" + encode(subject) + "/versions/latest", null), (answer) -> answer
			.refusal("Subject '" + subject + "' has no schema. Register one, or give the writer a schema"));
	}

	/** The subject picks the registry's context, within which ids are unique. */
	RegisteredSchema byId(int id, @Nullable String subject) {
		RegisteredSchema found = schema(
				new Request("/schemas/ids/" + id + ((subject != null) ? "?subject=" + encode(subject) : ""), null),
				(answer) -> new UnknownSchemaException("id " + id));
		return new RegisteredSchema(id, found.guid(), found.type(), found.text());
	}

	RegisteredSchema byGuid(UUID guid) {
		return schema(new Request("/schemas/guids/" + guid, null),
				(answer) -> new UnknownSchemaException("GUID " + guid));
	}

	/** All the schemas that one refers to, directly or not, by the name it uses. */
	Map<String, SchemaText> referencedBy(SchemaText root) {
		Map<String, SchemaText> found = new HashMap<>();
		Queue<SchemaReference> open = new ArrayDeque<>(root.references());
		for (SchemaReference next = open.poll(); next != null; next = open.poll()) {
			if (!found.containsKey(next.name())) {
				if (found.size() == MAX_REFERENCES) {
					throw new InvalidConfigurationException(
							"A schema refers to more than " + MAX_REFERENCES + " others");
				}
				SchemaText text = referenced(next);
				found.put(next.name(), text);
				open.addAll(text.references());
			}
		}
		return found;
	}

	private SchemaText referenced(SchemaReference reference) {
		return schema(
				new Request("/subjects/" + encode(reference.subject()) + "/versions/" + reference.version(), null),
				(answer) -> answer.refusal("Cannot resolve the reference '" + reference.name() + "'"))
			.text();
	}

	private RegisteredSchema schema(Request request, Function<Answer, RuntimeException> ifUnknown) {
		return this.schemas.get(request, (key) -> {
			SchemaText sent = request.body();
			Answer answer = this.http.call(request.path(), (sent != null) ? json(sent) : null);
			if (answer.isUnknown()) {
				throw ifUnknown.apply(answer);
			}
			if (answer.status() == 409) {
				throw answer.refusal("The schema is not compatible with the subject's earlier versions");
			}
			JsonNode json = answer.success();
			boolean hasId = json.path("id").isInt() || request.path().startsWith("/schemas/");
			if (!hasId || (sent == null && !json.path("schema").isTextual())) {
				throw answer.malformed();
			}
			int id = json.path("id").asInt(-1);
			// The protocol leaves out the type of an Avro schema.
			return (sent != null) ? new RegisteredSchema(id, guid(answer), RegisteredSchema.JSON, sent)
					: new RegisteredSchema(id, guid(answer), json.path("schemaType").asText("AVRO"), text(json));
		});
	}

	private static @Nullable UUID guid(Answer answer) {
		try {
			return answer.json().hasNonNull("guid") ? UUID.fromString(answer.json().get("guid").asText()) : null;
		}
		catch (IllegalArgumentException ex) {
			throw answer.malformed();
		}
	}

	private static SchemaText text(JsonNode json) {
		List<SchemaReference> references = new ArrayList<>();
		for (JsonNode reference : json.path("references")) {
			references.add(new SchemaReference(reference.path("name").asText(), reference.path("subject").asText(),
					reference.path("version").asInt()));
		}
		return new SchemaText(json.path("schema").asText(), List.copyOf(references));
	}

	private static JsonNode json(SchemaText text) {
		ObjectNode body = JsonNodeFactory.instance.objectNode()
			.put("schemaType", RegisteredSchema.JSON)
			.put("schema", text.json());
		ArrayNode references = body.putArray("references");
		for (SchemaReference reference : text.references()) {
			references.addObject()
				.put("name", reference.name())
				.put("subject", reference.subject())
				.put("version", reference.version());
		}
		return body;
	}

	private record Request(String path, @Nullable SchemaText body) {

	}

	/** The registry has no such id or GUID. The caller knows who named it. */
	static final class UnknownSchemaException extends RuntimeException {

		UnknownSchemaException(String what) {
			super("The schema registry has no schema with " + what);
		}

	}

}
