package dev.sluice.autoconfigure.schema;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.schema.ConfluentVectors;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.Parcel;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.testing.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shop.proto.Order;
import shop.proto.Refund;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.kafka.core.KafkaTemplate;

import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * What a run makes of the serdes' bytes and failures, on a real broker.
 */
@Execution(ExecutionMode.CONCURRENT)
class SchemaRunTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String topic = this.cluster.topic(1);

	private final MemoryDestination<DeadLetter> letters = new MemoryDestination<>();

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void anInvalidRowIsOneBadRecordWhoseMessageGivesThePath() {
		Network network = MemorySource.of(List.of(Parcel.SEVEN, Parcel.TOO_HEAVY, Parcel.SEVEN))
			.linkTo(destination(format()));
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("row 2")
			.withMessageContaining("$.weight");
		RunResult result = network.onError(ErrorPolicy.deadLetter(this.letters)).execute();
		assertThat(List.of(result.written(), result.deadLettered())).containsExactly(2L, 1L);
	}

	@Test
	void anOutageIsRetriedAndThenFailsTheRunWithNothingSkipped() {
		MemorySource.of(List.of(Parcel.SEVEN, Parcel.SEVEN)).linkTo(destination(format().idInHeader(true))).execute();
		MemoryDestination<Parcel> rows = new MemoryDestination<>();
		Network network = KafkaSource.builder(Parcel.class)
			.config(this.cluster.config())
			.topic(this.topic)
			.groupId(this.topic)
			.valueDeserializer(format().validateReads(true).deserializer())
			.build()
			.linkTo(rows)
			.onError(ErrorPolicy.deadLetter(this.letters));
		this.registry.intercept((exchange) -> new Reply(503, ""));
		assertThatExceptionOfType(OutageException.class)
			.isThrownBy(network.outageTimeout(Duration.ofMillis(300))::execute)
			.withMessageContaining("The schema registry is unavailable");
		assertThat(this.cluster.lag(this.topic, this.topic)).isEqualTo(2);
		AtomicInteger failures = new AtomicInteger(10);
		this.registry.intercept((exchange) -> (failures.decrementAndGet() > 0) ? new Reply(503, "") : null);
		network.execute();
		assertThat(rows.rows()).containsExactly(Parcel.SEVEN, Parcel.SEVEN);
		assertThat(this.letters.rows()).isEmpty();
	}

	@ParameterizedTest
	@CsvSource({ "401, wants a login", "403, does not let this login", "409, not compatible" })
	void aRefusalEndsTheRunAndIsNeverSkipped(int status, String reason) {
		this.registry
			.intercept((exchange) -> exchange.getRequestMethod().equals("POST") ? new Reply(status, "") : null);
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(MemorySource.of(List.of(Parcel.SEVEN))
				.linkTo(destination(format()))
				.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("no record is at fault")
			.withMessageContaining(reason);
	}

	@Test
	void manyRowsInARowThatTheSchemaRefusesAreBadRecordsAndNoOutage() {
		RunResult result = MemorySource.of(Collections.nCopies(50, Parcel.TOO_HEAVY))
			.linkTo(destination(format()))
			.onError(ErrorPolicy.deadLetter(this.letters))
			.execute();
		assertThat(result.deadLettered()).isEqualTo(50);
	}

	@Test
	void anEncryptionRuleFailsTheRunByNameAndNoPlainTextIsWritten() {
		StubRegistry.addRule(this.registry.add(this.topic + "-value", Parcel.SCHEMA), "domainRules", "ENCRYPT",
				"WRITEREAD");
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(MemorySource.of(List.of(Parcel.SEVEN))
				.linkTo(destination(format()))
				.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("ENCRYPT rule 'protect'");
		assertThat(this.cluster.read(this.topic)).isEmpty();
	}

	@Test
	@SuppressWarnings("unchecked") // The properties say which rows the beans have.
	void propertiesAloneCopyBetweenClustersInWhichOneTopicNameHasTwoSubjects() {
		TestCluster other = TestCluster.other();
		other.topic(this.topic, 1, Map.of());
		this.registry.associate(this.cluster.id(), this.topic, "value", "here");
		this.registry.associate(other.id(), this.topic, "value", "there");
		List<String> properties = new ArrayList<>(List.of("sluice.schema-registry.url=" + this.registry.url(),
				"spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers(),
				"sluice.clusters.archive.bootstrap-servers=" + other.bootstrapServers(),
				"sluice.destinations.archived.cluster=archive", "sluice.sources.parcels.schema.validate=true",
				"sluice.sources.parcels.group-id=" + this.topic));
		for (String bean : List.of("destinations.newParcels", "sources.parcels", "destinations.archived")) {
			Stream.of("topic=" + this.topic, "type=" + Parcel.class.getName(), "format=json-schema")
				.forEach((property) -> properties.add("sluice." + bean + "." + property));
		}
		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class))
			.withPropertyValues(properties.toArray(String[]::new))
			.run((context) -> {
				MemorySource.of(List.of(Parcel.SEVEN))
					.linkTo((Destination<Parcel>) context.getBean("newParcels"))
					.execute();
				((Source<Parcel>) context.getBean("parcels")).linkTo((Destination<Parcel>) context.getBean("archived"))
					.execute();
			});
		assertThat(this.registry.subjects()).containsExactly("here", "there");
		assertThat(this.registry.requests()).contains("GET /schemas/ids/1?subject=here");
		assertThat(other.read(this.topic)).singleElement()
			.satisfies((record) -> assertThat(record.value()).startsWith(0, 0, 0, 0, 2, '{'));
	}

	@Test
	void aDeclaredStreamReadsOneSchemaAndWritesTheOutputsLatest() {
		MemorySource.of(List.of(Parcel.SEVEN, Parcel.TOO_HEAVY))
			.linkTo(destination(format().idInHeader(true).validateWrites(false)))
			.execute();
		String output = this.cluster.topic(1);
		this.registry.add(output + "-value", "{\"properties\":{\"kg\":{\"maximum\":30}}}");
		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class,
					StreamsAutoConfiguration.class))
			.withPropertyValues("sluice.schema-registry.url=" + this.registry.url(),
					"spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers())
			.withPropertyValues(Stream
				.of("input-topic=" + this.topic, "output-topic=" + output, "group-id=" + output,
						"input-format=json-schema", "output-format=json-schema", "on-error=skip", "auto-start=false",
						"processors[0].generator=copy_field", "processors[0].source_field=weight",
						"processors[0].target_field=kg")
				.map((property) -> "sluice.streams.weights." + property)
				.toArray(String[]::new))
			.run((context) -> assertThat(context.getBean(Streams.class).network("weights").execute().skipped())
				.isEqualTo(1));
		assertThat(this.cluster.read(output)).singleElement().satisfies((record) -> {
			assertThat(record.value()).isEqualTo(bytes("\0\0\0\0\2{\"kg\":1.25}"));
			assertThat(record.headers()).isEmpty();
		});
	}

	@Test
	void streamsConvertJsonToAvroToProtobufAndBackByTheirFormatsAlone() {
		List<String> topics = List.of(this.topic, this.cluster.topic(1), this.cluster.topic(1), this.cluster.topic(1));
		List<String> formats = List.of("json", "avro", "protobuf", "json");
		this.registry.add(topics.get(1) + "-value", ConfluentVectors
			.quoted("{'type':'record','name':'R','fields':[{'name':'price','type':"
					+ "{'type':'bytes','logicalType':'decimal','precision':20,'scale':2}},{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}]}"))
			.put("schemaType", "AVRO");
		this.registry.add(topics.get(2) + "-value",
				"syntax = 'proto3'; import 'confluent/type/decimal.proto'; import 'google/protobuf/timestamp.proto';"
						+ "message First {} message R { confluent.type.Decimal price = 1; google.protobuf.Timestamp at = 2; }")
			.put("schemaType", "PROTOBUF");
		String row = "{\"price\":123456789012345678.90,\"at\":\"2027-01-01T00:00:00.001Z\"}";
		this.cluster.write(this.topic, List.of(row, "{\"price\":0.001}"));
		Stream<String> streams = Stream.of(0, 1, 2)
			.flatMap((n) -> Stream
				.of("input-topic=" + topics.get(n), "output-topic=" + topics.get(n + 1), "group-id=" + topics.get(n),
						"input-format=" + formats.get(n), "output-format=" + formats.get(n + 1), "on-error=skip",
						"auto-start=false", "processors[0].generator=copy_input")
				.map((property) -> "sluice.streams.step" + n + "." + property));

		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class,
					StreamsAutoConfiguration.class))
			.withPropertyValues("sluice.schema-registry.url=" + this.registry.url(),
					"spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers(),
					"sluice.streams.step1.output-schema.message=R")
			.withPropertyValues(streams.toArray(String[]::new))
			.run((context) -> assertThat(Stream.of(0, 1, 2)
				.map((n) -> context.getBean(Streams.class).network("step" + n).execute().skipped()))
				.containsExactly(1L, 0L, 0L));

		assertThat(this.cluster.values(topics.get(3))).containsExactly(row);
	}

	@Test
	@SuppressWarnings("unchecked") // The properties say which rows the beans have.
	void aTemplateWritesProtobufUnderTheClustersSubjectAndASourceReadsTheListedTypes() {
		this.registry.associate(this.cluster.id(), this.topic, "value", "events");
		List<Object> events = List.of(Order.newBuilder().setId(1).build(), Refund.newBuilder().setId(1).build());
		MemoryDestination<Object> rows = new MemoryDestination<>();

		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class, SluiceAutoConfiguration.class,
					SchemaAutoConfiguration.class))
			.withPropertyValues("sluice.schema-registry.url=" + this.registry.url(),
					"spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers(),
					"spring.kafka.producer.value-serializer=dev.sluice.schema.protobuf.ProtobufSerializer",
					"spring.kafka.producer.properties.schema.registry.url=" + this.registry.url())
			.withPropertyValues(Stream
				.of("topic=" + this.topic, "group-id=" + this.topic, "format=protobuf",
						"type=com.google.protobuf.Message", "schema.types=shop.proto.Order,shop.proto.Refund")
				.map((property) -> "sluice.sources.events." + property)
				.toArray(String[]::new))
			.run((context) -> {
				KafkaTemplate<String, Object> template = context.getBean(KafkaTemplate.class);
				events.forEach((event) -> template.send(this.topic, event).join());
				((Source<Object>) context.getBean("events")).linkTo(rows).execute();
			});

		assertThat(rows.rows()).isEqualTo(events);
		assertThat(this.registry.subjects()).containsExactly("shop/address.proto", "events");
	}

	private JsonSchemaFormat<Parcel> format() {
		return JsonSchemaFormat.of(this.registry.client(), Parcel.class).schema(Parcel.SCHEMA);
	}

	private KafkaDestination<Parcel> destination(JsonSchemaFormat<Parcel> format) {
		return KafkaDestination.builder(Parcel.class)
			.config(this.cluster.config())
			.topic(this.topic)
			.valueSerializer(format.serializer())
			.build();
	}

}
