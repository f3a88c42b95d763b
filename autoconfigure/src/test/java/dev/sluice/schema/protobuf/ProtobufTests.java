package dev.sluice.schema.protobuf;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import shop.proto.Address;
import shop.proto.Order;
import shop.proto.Refund;
import shop.proto.Status;

import dev.sluice.schema.ConfluentVectors;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.schema.SubjectStrategy;

import static dev.sluice.schema.ConfluentVectors.json;
import static dev.sluice.schema.ConfluentVectors.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Against records that Confluent's Python serializer wrote, and rows that do not fit.
 */
class ProtobufTests {

	private static final Order.Line LINE = Order.Line.newBuilder().setSku("a").setQuantity(-2).build();

	private static final Order ORDER = Order.newBuilder()
		.setId(7)
		.setCustomerName("Zoë")
		.setPlaced(Timestamp.newBuilder().setSeconds(1798761600))
		.setStatus(Status.PAID)
		.putTags("k", "v")
		.addLines(LINE)
		.setAddress(Address.newBuilder().setCity("Lyon"))
		.setVoucher(-1)
		.build();

	private static final Refund REFUND = Refund.newBuilder().setId(150).build();

	@AutoClose
	private static final StubRegistry registry = new StubRegistry();

	private static final RegistryClient client = registry.client();

	private static final ConfluentVectors vectors = new ConfluentVectors("protobuf", registry);

	private final String topic = UUID.randomUUID().toString();

	static Stream<Arguments> records() {
		return Stream.of(Arguments.of("order", ORDER,
				"{'id':7,'customer_name':'Zoë','note':null,'placed':'2027-01-01T00:00:00Z','status':'PAID',"
						+ "'tags':{'k':'v'},'lines':[{'sku':'a','quantity':-2}],'address':{'city':'Lyon'},'voucher':18446744073709551615}"),
				Arguments.of("empty", Order.getDefaultInstance(),
						"{'id':0,'customer_name':'','note':null,'placed':null,'status':'OPEN','tags':{},'lines':[],'address':null}"),
				Arguments.of("second", REFUND, "{'id':150}"), Arguments.of("header", REFUND, "{'id':150}"),
				Arguments.of("nested", Refund.Reason.newBuilder().setText("late").build(), "{'text':'late'}"));
	}

	@ParameterizedTest
	@MethodSource("records")
	void eachKindOfRowIsReadAndWrittenBackToTheSameBytes(String topic, Message row, String json) {
		assertThat(vectors.read(format(row.getClass()), topic)).isEqualTo(row);
		assertThat(vectors.read(format(byte[].class), topic)).asString(StandardCharsets.UTF_8).isEqualTo(quoted(json));
		vectors.assertWrites(format(Message.class), topic, row);
		vectors.assertWrites(format(DynamicMessage.class), topic, vectors.read(format(DynamicMessage.class), topic));
		vectors.assertWrites(format(JsonNode.class).message(row.getDescriptorForType().getFullName()), topic,
				json(json));
	}

	@Test
	void wellKnownTypesArePlainValues() {
		String json = "{'binary':-12.34,'text':0.10,'day':'2027-01-02','time':'10:00:00','span':'PT-1.5S','wrapped':0,'any_json':{'a':[1,null,'x',0.5]},"
				+ "'money':{'currency_code':'EUR','units':3,'nanos':0},'unsigned':4294967295,'raw':'AQID','ratios':[0.1,'NaN'],'flags':{'-1':true}}";

		assertThat(vectors.read(format(byte[].class), "values")).asString().isEqualTo(quoted(json));
		vectors.assertWrites(format(JsonNode.class), "values", json(json));
	}

	@Test
	void aFileIsRegisteredAfterItsImportsAndFoundAgain() {
		try (StubRegistry empty = new StubRegistry()) {
			byte[] record = ProtobufFormat.of(empty.client(), Order.class)
				.subjectStrategy(SubjectStrategy.RECORD)
				.serializer()
				.serialize("t", ORDER);

			assertThat(empty.subjects()).containsExactly("shop/address.proto", "shop.Order");
			assertThat(ProtobufFormat.of(empty.client(), Order.class)
				.subjectStrategy(SubjectStrategy.RECORD)
				.register(false)
				.serializer()
				.serialize("t", ORDER)).isEqualTo(record);
			assertThat(ProtobufFormat.of(empty.client(), JsonNode.class)
				.deserializer()
				.deserialize("t", record)
				.at("/address/city")
				.asText()).isEqualTo("Lyon");
		}
	}

	@Test
	void theIndexesAreThoseOfTheSchemaAsTheRegistryStoresIt() {
		try (StubRegistry reordering = new StubRegistry()) {
			ObjectNode stored = json("{'schemaType':'PROTOBUF'}").deepCopy();
			stored.put("schema",
					"syntax = 'proto3'; package shop; message Order { map<string, string> tags = 6; message Line { string sku = 1; sint32 quantity = 2; } }");
			reordering.intercept((exchange) -> exchange.getRequestURI().getPath().contains("/schemas/ids/")
					? new Reply(200, stored.toString()) : null);

			byte[] record = ProtobufFormat.of(reordering.client(), Order.Line.class).serializer().serialize("t", LINE);

			assertThat(Order.Line.getDescriptor().getIndex()).isEqualTo(1);
			assertThat(record).startsWith(0, 0, 0, 0, 2, 4, 0, 0);
		}
	}

	@Test
	void anIndexAbove63TakesTwoBytes() {
		String schema = IntStream.rangeClosed(0, 128)
			.mapToObj((n) -> "message M" + n + " {}")
			.collect(Collectors.joining());
		ProtobufSerde<JsonNode> serde = format(JsonNode.class).schema(schema).message("M128").serde();

		byte[] record = serde.serializer().serialize(this.topic, json("{}"));

		assertThat(record).hasSize(8).endsWith(0x02, 0x80, 0x02);
		assertThat(serde.deserializer().deserialize(this.topic, record)).isEmpty();
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "01", "0201", "0204", "040208", "feffffff0f00", "ffffffffffffff", "089601" })
	void indexesThatAreMissingNegativeOrOutOfRangeAreABadRecord(String indexes) {
		byte[] record = HexFormat.of().parseHex(HexFormat.of().formatHex(vectors.value("order"), 0, 5) + indexes);

		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format(Order.class).deserializer().deserialize("order", record))
			.withMessageContaining("message indexes");
	}

	@ParameterizedTest
	@ValueSource(classes = { JsonNode.class, DynamicMessage.class, Order.class })
	void aDamagedRecordIsOneBadRecord(Class<?> type) {
		vectors.assertDamageIsABadRecord(format(type), "order");
	}

	@Test
	void aDamagedWellKnownValueIsOneBadRecord() {
		vectors.assertDamageIsABadRecord(format(byte[].class), "values");
	}

	@Test
	void anotherMessageIsABadRecordUnlessItsClassIsListed() {
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> vectors.read(format(Order.class), "second"))
			.withMessageContaining("is shop.Refund, not shop.Order");
		assertThat(Stream.of("order", "second")
			.map((each) -> vectors.read(format(Message.class).types(Order.class, Refund.class), each)))
			.containsExactly(ORDER, REFUND);
	}

	@Test
	void aPlainClassGoesThroughTheMapperAndIsReadOnlyFromItsMessage() {
		assertThat(vectors.read(format(Reason.class), "nested")).isEqualTo(new Reason("late"));
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> vectors.read(format(Reason.class), "second"));
		vectors.assertWrites(format(Reason.class).message("Refund.Reason"), "nested", new Reason("late"));
	}

	@Test
	void aClassReadsOtherVersionsButWritesOnlyWithOneThatHasItsFields() {
		String other = "syntax = 'proto3'; package shop; message Refund { string added = 2; }";
		byte[] record = format(JsonNode.class).schema(other).serializer().serialize(this.topic, json("{'added':'x'}"));

		assertThat(format(Refund.class).deserializer().deserialize(this.topic, record).getId()).isZero();
		assertThatExceptionOfType(InvalidConfigurationException.class)
			.isThrownBy(() -> format(Refund.class).useLatest(true).serializer().serialize(this.topic, REFUND))
			.withMessageContaining("lacks the field shop.Refund.id");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			{'id':1.5}                               | $.id: must be a whole number
			{'other':1}                              | $.*: the schema does not declare
			{'voucher':-1}                           | $.voucher: must fit in 64 bits without a sign
			{'card':'a','voucher':1}                 | second member of the oneof payment
			{'customerName':'a','customer_name':'b'} | both of its names
			{'status':'LOST'}                        | must be a value of shop.Status
			{'lines':[{'quantity':true}]}            | $.lines[0].quantity: must be a number
			{'tags':{'k':null}}                      | $.tags.*: must not be null
			{'placed':'2027-01-01'}                  | $.placed: must be an ISO 8601
			[]                                       | must be an object
			""")
	void aRowThatWouldChangeIsRefusedWithItsPlace(String row, String message) {
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format(JsonNode.class).serializer().serialize("order", json(row)))
			.withMessageContaining(message);
	}

	@Test
	void byClassNameRowsAreDynamicUnlessASettingNamesTheClass() {
		try (ProtobufSerde<Object> serde = new ProtobufSerde<>()) {
			serde.configure(Map.of("schema.registry.url", registry.url()), true);
			byte[] key = serde.serializer().serialize(this.topic, vectors.read(format(DynamicMessage.class), "order"));
			assertThat(serde.deserializer().deserialize(this.topic, key)).isInstanceOf(DynamicMessage.class);

			serde.configure(Map.of("schema.registry.url", registry.url(), "specific.protobuf.key.type", Order.class),
					true);
			assertThat(serde.deserializer().deserialize(this.topic, key)).isEqualTo(ORDER);
		}
		assertThat(registry.subjects()).contains(this.topic + "-key");
	}

	private static <T> ProtobufFormat<T> format(Class<T> type) {
		return ProtobufFormat.of(client, type);
	}

	record Reason(String text) {
	}

}
