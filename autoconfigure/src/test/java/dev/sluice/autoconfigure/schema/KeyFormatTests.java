package dev.sluice.autoconfigure.schema;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.jdbc.SluiceJdbcAutoConfiguration;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.schema.ConfluentVectors;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.testing.TestCluster;

import static dev.sluice.schema.ConfluentVectors.quoted;
import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sources, destinations and streams whose keys have a format, on a real broker.
 */
@Execution(ExecutionMode.CONCURRENT)
class KeyFormatTests {

	private static final String RECORD_KEY = quoted(
			"{'type':'record','name':'Key','fields':[{'name':'id','type':'long'}]}");

	private final TestCluster cluster = TestCluster.shared();

	private final String topic = this.cluster.topic(1);

	private final MemoryDestination<DeadLetter> letters = new MemoryDestination<>();

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void plainKeysComeBackAsTheyWereWrittenWhateverTheirSchema() {
		Map<String, List<String>> keys = Map.of(RECORD_KEY, List.of("{\"id\":7}"), "\"long\"", List.of("-7"),
				"\"string\"", List.of("Zoë", "007", "{\"id\":7}", "[cut", ""),
				quoted("{'type':'long','logicalType':'timestamp-millis'}"), List.of("2027-01-01T00:00:00Z"));
		keys.forEach((schema, texts) -> write(keyFormat().schema(schema), texts));
		MemoryDestination<JsonNode> read = new MemoryDestination<>();
		source().keyFormat(keyFormat()).build().linkTo(read).execute();
		assertThat(read.messages()).map(Message::key).isEqualTo(keys.values().stream().flatMap(List::stream).toList());
		assertThat(this.registry.subjects()).containsOnly(this.topic + "-key");
	}

	@Test
	void aKeyThatDoesNotFitOrIsEncodedAlreadyIsOneBadRecord() {
		write(keyFormat().schema(RECORD_KEY), List.of("{\"id\":1.5}", "{\"id\":1}"));
		this.cluster.send(List.of(new ProducerRecord<>(this.topic, bytes("plain"), bytes("{}"))));
		source().groupId(this.topic + "-2")
			.keyFormat(keyFormat())
			.build()
			.linkTo(new MemoryDestination<>())
			.onError(ErrorPolicy.deadLetter(this.letters))
			.execute();
		source().build()
			.linkTo(destination(this.cluster.topic(1)).keyFormat(keyFormat().schema("\"string\"")).build())
			.onError(ErrorPolicy.deadLetter(this.letters))
			.execute();
		assertThat(this.letters.rows()).map(DeadLetter::reason)
			.satisfiesExactly(
					(reason) -> assertThat(reason).containsSubsequence("In the key", "$.id: must be a whole number"),
					(reason) -> assertThat(reason).contains("The key does not start with a schema id"),
					(reason) -> assertThat(reason).contains("Give the source a key format too"));
	}

	@Test
	void declaredStreamsConvertKeysAndDeleteTheRowOfATombstone() {
		MemorySource
			.ofMessages(List.of(keyed("{\"id\":1}"), keyed("{\"id\":2}"), Message.<JsonNode>tombstone("{\"id\":1}")))
			.linkTo(destination(this.topic).keyFormat(keyFormat().schema(RECORD_KEY).idInHeader(true)).build())
			.execute();
		String converted = this.cluster.topic(1);
		this.registry.associate(this.cluster.id(), converted, "key", "keys");
		this.registry.add("keys", "syntax = 'proto3'; message First {} message Key { int64 id = 1; }")
			.put("schemaType", "PROTOBUF");
		EmbeddedDatabase database = new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2)
			.generateUniqueName(true)
			.build();
		JdbcTemplate jdbc = new JdbcTemplate(database);
		jdbc.execute("create table items (id bigint primary key, name varchar(9))");
		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class,
					SluiceJdbcAutoConfiguration.class, StreamsAutoConfiguration.class))
			.withBean(EmbeddedDatabase.class, () -> database, (bean) -> bean.setDestroyMethodName("shutdown"))
			.withPropertyValues("spring.kafka.bootstrap-servers=" + this.cluster.bootstrapServers())
			.withPropertyValues(Stream
				.of("schema-registry.url=" + this.registry.url(), "stream-defaults.auto-start=false",
						"streams.convert.input-topic=" + this.topic, "streams.convert.group-id=" + this.topic,
						"streams.convert.input-key-format=avro", "streams.convert.output-topic=" + converted,
						"streams.convert.output-key-format=protobuf", "streams.convert.output-key-schema.message=Key",
						"sources.items.topic=" + converted, "sources.items.group-id=" + converted,
						"sources.items.key-format=protobuf", "destinations.table.table=items",
						"streams.sync.source=items", "streams.sync.destination=table")
				.map((property) -> "sluice." + property)
				.toArray(String[]::new))
			.run((context) -> {
				Stream.of("convert", "sync").forEach((name) -> context.getBean(Streams.class).network(name).execute());
				assertThat(jdbc.queryForList("select id from items", Long.class)).containsExactly(2L);
			});
		assertThat(this.cluster.read(converted)).first().satisfies((record) -> {
			assertThat(record.key()).containsExactly(0, 0, 0, 0, 2, 2, 2, 8, 1);
			assertThat(record.headers()).isEmpty();
		});
	}

	private void write(AvroFormat<JsonNode> format, List<String> keys) {
		MemorySource.ofMessages(keys.stream().map(KeyFormatTests::keyed).toList())
			.linkTo(destination(this.topic).keyFormat(format).build())
			.onError(ErrorPolicy.deadLetter(this.letters))
			.execute();
	}

	private static Message<JsonNode> keyed(String key) {
		return Message.of(ConfluentVectors.json("{'name':'a'}")).withKey(key);
	}

	private AvroFormat<JsonNode> keyFormat() {
		return AvroFormat.of(this.registry.client(), JsonNode.class);
	}

	private KafkaSource.Builder<JsonNode> source() {
		return KafkaSource.builder().config(this.cluster.config()).topic(this.topic).groupId(this.topic);
	}

	private KafkaDestination.Builder<JsonNode> destination(String name) {
		return KafkaDestination.builder().config(this.cluster.config()).topic(name);
	}

}
