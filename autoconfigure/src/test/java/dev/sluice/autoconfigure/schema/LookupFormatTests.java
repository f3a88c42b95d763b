package dev.sluice.autoconfigure.schema;

import java.util.List;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import shop.proto.Refund;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.LookupTable;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;
import dev.sluice.testing.TestCluster;

import static dev.sluice.schema.ConfluentVectors.json;
import static dev.sluice.schema.ConfluentVectors.quoted;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Declared lookup tables whose topics hold Avro or Protobuf, on a real broker.
 */
@Execution(ExecutionMode.CONCURRENT)
class LookupFormatTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String topic = this.cluster.topic(1);

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@ParameterizedTest
	@ValueSource(strings = { "avro", "protobuf" })
	void aStreamAddsTheRowsAsPlainJsonAndMissesADeletedOne(String format) {
		write(destination(refunds(format)),
				List.of(refund("a", 1), refund("b", 2), refund("a", 3), Message.tombstone("b")));
		String in = this.cluster.topic(1);
		String out = this.cluster.topic(1);
		this.cluster.write(in, List.of("{\"key\":\"a\"}", "{\"key\":\"b\"}"));
		String processor = "streams.enrich.processors";
		app(format, "streams.enrich.input-topic=" + in, "streams.enrich.output-topic=" + out,
				"streams.enrich.group-id=" + in, processor + "[0].generator=copy_input",
				processor + "[1].generator=lookup", processor + "[1].table=refunds", processor + "[1].source_field=key",
				processor + "[1].target_field=refund")
			.run((context) -> context.getBean(Streams.class).network("enrich").execute());
		assertThat(this.cluster.values(out)).containsExactly("{\"key\":\"a\",\"refund\":{\"id\":3}}",
				"{\"key\":\"b\"}");
	}

	@ParameterizedTest
	@ValueSource(strings = { "avro", "protobuf" })
	void keysInTheFormatAreFoundByTheirJsonAndRowsAreJavaRecords(String format) {
		write(destination(refunds(format)).keyFormat(refunds(format)), List.of(refund("{\"id\":7}", 1)));
		app(format, "lookups.refunds.key-format=" + format, "lookups.refunds.type=" + Plain.Refund.class.getName())
			.run((context) -> {
				LookupTable<?> table = context.getBean(LookupTable.class);
				assertThat(table.get("{\"id\":7}").orElseThrow()).isEqualTo(new Plain.Refund(1));
				assertThat(table.get(new Plain.Refund(7))).isPresent();
				assertThat(table.get("{\"id\":8}")).isEmpty();
			});
	}

	@Test
	void rowsAreGeneratedClassesWithTheirSchemaIdInAHeader() {
		write(destination(refunds("protobuf").idInHeader(true)), List.of(refund("a", 1)));
		app("protobuf", "lookups.refunds.type=" + Refund.class.getName()).run((context) -> {
			LookupTable<?> table = context.getBean(LookupTable.class);
			assertThat(table.get("a").orElseThrow()).isEqualTo(Refund.newBuilder().setId(1).build());
		});
	}

	private ApplicationContextRunner app(String format, String... properties) {
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class,
					StreamsAutoConfiguration.class))
			.withPropertyValues("spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers(),
					"sluice.schema-registry.url=" + this.registry.url(), "sluice.stream-defaults.auto-start=false",
					"sluice.lookups.refunds.topic=" + this.topic, "sluice.lookups.refunds.format=" + format)
			.withPropertyValues(Stream.of(properties).map((property) -> "sluice." + property).toArray(String[]::new));
	}

	private RegistryFormat<JsonNode, ?> refunds(String format) {
		return format.equals("avro")
				? AvroFormat.of(this.registry.client(), JsonNode.class)
					.schema(quoted("{'type':'record','name':'Refund','fields':[{'name':'id','type':'long'}]}"))
				: ProtobufFormat.of(this.registry.client(), JsonNode.class)
					.schema("syntax = 'proto3'; package shop; message Refund { int64 id = 1; }");
	}

	private KafkaDestination.Builder<JsonNode> destination(RegistryFormat<JsonNode, ?> format) {
		return KafkaDestination.builder()
			.config(this.cluster.config())
			.topic(this.topic)
			.valueSerializer(format.serializer());
	}

	private static void write(KafkaDestination.Builder<JsonNode> destination, List<Message<JsonNode>> messages) {
		MemorySource.ofMessages(messages).linkTo(destination.build()).execute();
	}

	private static Message<JsonNode> refund(String key, int id) {
		return Message.of(json("{'id':" + id + "}")).withKey(key);
	}

	/** The record needs the schema's name, which the generated class has too. */
	interface Plain {

		record Refund(long id) {
		}

	}

}
