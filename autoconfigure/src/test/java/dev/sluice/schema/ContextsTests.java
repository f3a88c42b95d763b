package dev.sluice.schema;

import java.util.List;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schema.StubRegistry.Reply;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The default context allows any weight, and the context {@code .prod} at most 30.
 */
class ContextsTests {

	private static final String PARCEL = "{\"properties\":{\"weight\":{\"$ref\":\"weight.json\"}}}";

	private static final SchemaReference WEIGHT = new SchemaReference("weight.json", "weight", 1);

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	private final RegistryClient client = this.registry.client();

	@BeforeEach
	void register() {
		for (String context : List.of("", ":.prod:")) {
			this.registry.add(context + "limit", context.isEmpty() ? "{}" : "{\"maximum\":30}");
			this.registry.add(context + "weight", "{\"$ref\":\"limit.json\"}",
					new SchemaReference("limit.json", "limit", 1));
		}
		this.registry.associate("-", "prod", "value", ":.prod:parcels");
	}

	@Test
	void aWriterResolvesReferencesAtAnyDepthInItsSubjectsContext() {
		this.registry.add("test-value", PARCEL, WEIGHT);
		int id = this.registry.add(":.prod:parcels", PARCEL, WEIGHT).get("id").asInt();
		assertThat(format().useLatest(true).serializer().serialize("test", Parcel.TOO_HEAVY)).isNotEmpty();
		for (JsonSchemaFormat<Parcel> way : List.of(format().useLatest(true), format().schemaId(id),
				format().schema(PARCEL, WEIGHT), format().schema(PARCEL, WEIGHT).register(false))) {
			assertThatExceptionOfType(SerializationException.class)
				.isThrownBy(() -> way.serializer().serialize("prod", Parcel.TOO_HEAVY))
				.withMessageContaining("maximum value of 30");
		}
	}

	@ParameterizedTest
	@CsvSource({ "false, true", "true, true", "false, false", "true, false" })
	void aReaderDoesSoWhetherOrNotTheRegistryNamesTheSubject(boolean idInHeader, boolean namesSubject) {
		ObjectNode schema = this.registry.add(":.prod:parcels", PARCEL, WEIGHT);
		if (!namesSubject) {
			this.registry.intercept((exchange) -> exchange.getRequestURI().getPath().contains("/schemas/")
					? new Reply(200, schema.deepCopy().without("subject").toString()) : null);
		}
		JsonSchemaFormat<Parcel> format = format().useLatest(true).validateWrites(false).idInHeader(idInHeader);
		Headers headers = new RecordHeaders();
		byte[] record = format.serializer().serialize("prod", headers, Parcel.TOO_HEAVY);
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format.validateReads(true).deserializer().deserialize("prod", headers, record))
			.withMessageContaining("maximum value of 30");
	}

	@Test
	void aReferenceThatNamesAContextKeepsItAndPassesItOn() {
		this.registry.add(":.other:parcels", PARCEL, new SchemaReference("weight.json", ":.prod:weight", 1));
		this.registry.associate("-", "other", "value", ":.other:parcels");
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format().useLatest(true).serializer().serialize("other", Parcel.TOO_HEAVY));
		assertThat(this.registry.requests()).endsWith("GET /subjects/%3A.prod%3Aweight/versions/1",
				"GET /subjects/%3A.prod%3Alimit/versions/1");
	}

	private JsonSchemaFormat<Parcel> format() {
		return JsonSchemaFormat.of(this.client, Parcel.class);
	}

}
