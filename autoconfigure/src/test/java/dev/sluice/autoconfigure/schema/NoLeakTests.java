package dev.sluice.autoconfigure.schema;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.json.JsonChain;
import dev.sluice.json.template.ProcessorProperties;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.Parcel;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;
import dev.sluice.schema.protobuf.ProtobufSerde;
import dev.sluice.testing.TestCluster;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Deserializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Plants a marker in data and secrets, provokes the failures of chains and registry
 * serdes, and looks for the marker in stack traces and in the log at every level.
 */
@Isolated
class NoLeakTests {

	private static final String MARKER = "Zq4711marker";

	private static final List<String> LOGGERS = List.of("dev.sluice", "com.networknt", "com.ethlo",
			"com.github.victools", "org.apache.avro");

	private final ListAppender<ILoggingEvent> log = new ListAppender<>();

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@BeforeEach
	void captureTheLog() {
		this.log.start();
		loggers().forEach((logger) -> {
			logger.setLevel(logger.getName().equals("dev.sluice") ? Level.TRACE : Level.DEBUG);
			logger.setAdditive(false);
			logger.addAppender(this.log);
		});
	}

	@AfterEach
	void theLogHasNoMarker() {
		loggers().forEach((logger) -> {
			logger.detachAppender(this.log);
			logger.setAdditive(true);
			logger.setLevel(null);
		});
		assertThat(this.log.list.stream()
			.map((event) -> event.getLoggerName() + ": " + event.getFormattedMessage()
					+ ThrowableProxyUtil.asString(event.getThrowableProxy())))
			.noneMatch((line) -> line.contains(MARKER));
	}

	@Test
	void aChainsFailuresShowNoData() {
		JsonChain chain = JsonChain.builder()
			.add("filter", Map.of("field", "$.f.n", "at_most", 1, "negate", true))
			.copyInput()
			.maskField("$.m.card")
			.removeField("$.r[0]")
			.staticField("$.w.x", "1")
			.add("pretty_json", Map.of("source_field", "p", "target_field", "p"))
			.build();
		for (String json : List.of("@", "{'@':@}", "{'@':'@", "{'@':'\\@'}", "{} @", "\0\0\0\0\1@", "'@'",
				"{'m':['@']}", "{'r':{'@':1}}", "{'w':'@'}", "{'f':[{'@':1}]}", "{'@':1,'f':{'n':1e99999999999}}",
				"['@'," + "[".repeat(600), "{'p':'@" + "[".repeat(99) + "1,".repeat(50_000) + "'}")) {
			assertBadRecordWithoutMarker(records(json).through(chain.step()).linkTo(Destination.discard()));
		}
		JsonChain toText = JsonChain.builder().copyField("$.to", "$.id").build();
		assertBadRecordWithoutMarker(MemorySource.of(List.of(new Parcel(1, MARKER, null)))
			.through(toText.step(Parcel.class, Parcel.class))
			.linkTo(Destination.discard()));
	}

	@Test
	void validationFailuresShowNoData() {
		List<String> formats = List.of("date", "date-time", "time", "duration", "email", "hostname", "idn-email",
				"idn-hostname", "ipv4", "ipv6", "iri", "uri", "uri-reference", "uri-template", "uuid", "regex",
				"json-pointer");
		Stream<String> keywords = Stream.concat(formats.stream().map((format) -> "'format':'" + format + "'"),
				Stream.of("'const':1", "'enum':[1]", "'maxLength':1", "'pattern':'^a'", "'not':{}", "'type':'null'",
						"'oneOf':[{},{}]", "'contentEncoding':'base64'", "'contentMediaType':'application/json'"));
		for (String keyword : keywords.toList()) {
			JsonSchemaFormat<byte[]> format = JsonSchemaFormat.of(this.registry.client(), byte[].class)
				.schema(json("{'additionalProperties':{" + keyword + "}}"));
			byte[] record = format.validateWrites(false).serializer().serialize("t", bytes(json("{'@':'(@ {..'}")));
			Deserializer<byte[]> reader = format.validateReads(true).deserializer();
			assertFailsWithoutMarker(() -> reader.deserialize("t", record));
		}
		Deserializer<Parcel> reader = JsonSchemaFormat.of(this.registry.client(), Parcel.class).deserializer();
		for (String record : List.of("@", "\0\0\0\0\1@", "\0\0\0\0\1{'id':'@'}", "\0\0\0\0\1{'weight':{'@':1}}")) {
			assertFailsWithoutMarker(() -> reader.deserialize("t", bytes(json(record))));
		}
	}

	@Test
	void avroFailuresShowNoData() {
		RegistryClient client = this.registry.client();
		String field = "{'type':'record','name':'Coded','fields':[{'name':'code','type':%s}]}";
		for (String type : List.of("'int'", "'double'", "['null','int','boolean']", "{'type':'map','values':'int'}",
				"{'type':'enum','name':'E','symbols':['A']}", "{'type':'int','logicalType':'date'}",
				"{'type':'string','logicalType':'uuid'}", "{'type':'fixed','name':'F','size':1}")) {
			String schema = json(field.formatted(type));
			for (String row : List.of("@", "{'@':1}", "{'code':'@'}", "{'code':{'@':'@'}}")) {
				assertFailsWithoutMarker(() -> AvroFormat.of(client, byte[].class)
					.schema(schema)
					.serializer()
					.serialize("t", bytes(json(row))));
			}
			GenericRecord generic = new GenericData.Record(new Schema.Parser().parse(schema));
			generic.put("code", Map.of(MARKER, MARKER));
			assertFailsWithoutMarker(
					() -> AvroFormat.of(client, GenericRecord.class).serializer().serialize("t", generic));
		}
		for (String type : List.of("'string'", "{'type':'string','logicalType':'uuid'}")) {
			int id = this.registry.add("t", json(field.formatted(type))).put("schemaType", "AVRO").get("id").asInt();
			byte[] record = bytes("\0\0\0\0" + (char) id + (char) (2 * MARKER.length()) + MARKER);
			Class<?> rows = type.contains("uuid") ? GenericRecord.class : Coded.class;
			assertFailsWithoutMarker(
					() -> AvroFormat.of(client, rows).logicalTypes(true).deserializer().deserialize("t", record));
		}
	}

	@Test
	void protobufFailuresShowNoData() {
		ProtobufSerde<byte[]> serde = ProtobufFormat.of(this.registry.client(), byte[].class)
			.schema("syntax = 'proto3'; import 'google/type/date.proto'; enum E { A = 0; }"
					+ "message M { string s = 1; int32 n = 2; E e = 3; map<int32, bool> m = 4; google.type.Date d = 5; }")
			.serde();
		for (String row : List.of("@", "'@'", "{'@':1}", "{'n':'@'}", "{'e':'@'}", "{'m':{'@':true}}",
				"{'m':{'1':'@'}}", "{'d':'@'}")) {
			assertFailsWithoutMarker(() -> serde.serializer().serialize("t", bytes(json(row))));
		}
		byte[] record = serde.serializer().serialize("t", bytes(json("{'s':'@','n':1}")));
		assertFailsWithoutMarker(() -> serde.deserializer().deserialize("t", Arrays.copyOf(record, record.length - 1)));
	}

	@Test
	void aRunIntoARegistryShowsNeitherDataNorTheLogin() {
		TestCluster cluster = TestCluster.shared();
		String topic = cluster.topic(1);
		for (int status : List.of(0, 401, 409, 503)) {
			this.registry.intercept((exchange) -> (status == 0) ? null : new Reply(status, json("{'message':'@'}")));
			RegistryClient client = RegistryClient.builder(this.registry.url().replace("//", "//app:" + MARKER + "@"))
				.retries(0)
				.build();
			Network network = records("{'@':'@'}")
				.linkTo(KafkaDestination.builder(byte[].class)
					.config(cluster.config())
					.topic(topic)
					.valueSerializer(JsonSchemaFormat.of(client, byte[].class)
						.schema(json("{'additionalProperties':false}"))
						.serializer())
					.build())
				.outageTimeout(Duration.ZERO);
			if (status == 0) {
				assertBadRecordWithoutMarker(network);
			}
			else {
				assertFailsWithoutMarker(network::execute);
			}
		}
	}

	@Test
	void mistakesInTheRegistrysPropertiesShowNoSecret() {
		for (String mistake : List.of("url=http://app:@ x", "url=http://127.0.0.1?token=@", "password=@", "passwort=@",
				"bearer-token=@ @", "logical-cluster=@é")) {
			new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(SchemaAutoConfiguration.class))
				.withPropertyValues("sluice.schema-registry.url=" + this.registry.url(),
						"sluice.schema-registry." + json(mistake))
				.run((context) -> assertThat(Throwables.getStackTrace(context.getStartupFailure()))
					.doesNotContain(MARKER));
		}
	}

	@Test
	void processorPropertiesShowNoSecret(@TempDir Path folder) throws IOException {
		Path file = folder.resolve("processor.properties");
		String login = "sasl.mechanisms=PLAIN\nsasl.username=@\nsasl.password=@\"\nssl.key.password=@\nregistry.token=@\n";
		Files.writeString(file, json(login));
		assertThat(read(file).toString()).doesNotContain(MARKER);
		assertThat(this.log.list.stream().map(ILoggingEvent::getFormattedMessage).collect(Collectors.joining()))
			.contains("registry.token");
		for (String mistake : List.of("@", "@==", "sasl.password @", "sasl.mechanisms=@",
				"sasl.oauthbearer.client.secret=@", "ssl.key.pem=-----BEGIN RSA PRIVATE KEY-----@",
				"metadata.broker.list=app:@", "processor.secret=@")) {
			Files.writeString(file, json(login + mistake));
			assertFailsWithoutMarker(() -> read(file));
		}
	}

	private static ProcessorProperties read(Path file) {
		return ProcessorProperties.read(file, ConsumerConfig.configNames(), ProducerConfig.configNames());
	}

	private static void assertBadRecordWithoutMarker(Network network) {
		assertFailsWithoutMarker(network::execute);
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isOne();
		MemoryDestination<DeadLetter> letters = new MemoryDestination<>();
		network.onError(ErrorPolicy.deadLetter(letters)).execute();
		assertThat(letters.rows()).singleElement().asString().doesNotContain(MARKER);
	}

	private static void assertFailsWithoutMarker(ThrowingCallable call) {
		Throwable thrown = catchThrowable(call);
		assertThat(thrown).isNotNull();
		assertThat(Throwables.getStackTrace(thrown)).doesNotContain(MARKER);
	}

	private static Flow<byte[]> records(String value) {
		return MemorySource
			.ofMessages(List.of(Message.of(bytes(json(value))).withKey(MARKER).withHeader(MARKER, MARKER)));
	}

	/** Turns ' into a double quote, and @ into the marker. */
	private static String json(String text) {
		return text.replace('\'', '"').replace("@", MARKER);
	}

	private static Stream<Logger> loggers() {
		return LOGGERS.stream().map((name) -> (Logger) LoggerFactory.getLogger(name));
	}

	record Coded(String code) {

		Coded {
			if (code.equals(MARKER)) {
				throw new IllegalArgumentException("Not a code: " + code);
			}
		}

	}

}
