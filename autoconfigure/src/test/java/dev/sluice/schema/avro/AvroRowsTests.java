package dev.sluice.schema.avro;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shop.avro.Line;
import shop.avro.Order;
import shop.avro.Status;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.SchemaReference;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.SubjectStrategy;

import static dev.sluice.schema.ConfluentVectors.json;
import static dev.sluice.schema.ConfluentVectors.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Generated schemas, evolution, and rows or records that do not fit.
 */
class AvroRowsTests {

	private static final String DECIMAL = "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}";

	private static final String MILLIS = "{'type':'long','logicalType':'timestamp-millis'}";

	private static final String OLD_ORDER = "{'type':'record','name':'old.Order','fields':[{'name':'gone','type':{'type':'array','items':'string'},'default':[]},"
			+ "{'name':'id','type':'int'},{'name':'customer_name','type':'string'},{'name':'total','type':" + DECIMAL
			+ "},{'name':'placed','type':" + MILLIS + "}]}";

	private static final String OLD_ROW = "{'gone':['x'],'id':1,'customer_name':'a','total':1.5,'placed':'2027-01-01T00:00:00Z'}";

	@AutoClose
	private static final StubRegistry registry = new StubRegistry();

	private static final RegistryClient client = registry.client();

	private final String topic = UUID.randomUUID().toString();

	@Test
	void aJavaRecordGetsASchemaThatAvrosOwnReaderUnderstands() {
		Everything row = new Everything(true, (short) -1, 0.5f, new BigDecimal("1.50"), UUID.randomUUID(),
				LocalDate.of(2027, 1, 2), LocalTime.NOON, Instant.parse("1969-01-01T00:00:00.000001Z"),
				Set.of(Status.PAID), Map.of("k", Optional.empty()), new Cancelled(1), new Everything(false, (short) 0,
						0, null, null, null, null, null, null, null, new Created(2, "x"), null));

		byte[] record = format(Everything.class).serializer().serialize(this.topic, row);

		assertThat(read(format(Everything.class), record)).isEqualTo(row);
		GenericRecord generic = read(format(GenericRecord.class).logicalTypes(true), record);
		assertThat(Stream.of("price", "id", "day", "at").map(generic::get)).containsExactly(row.price(), row.id(),
				row.day(), row.at());
		assertThat(generic.getSchema().getFields()).allMatch(Schema.Field::hasDefaultValue);
	}

	@Test
	void anEnumWhoseConstantHasABodyIsARow() {
		byte[] record = format(Sign.class).serializer().serialize(this.topic, Sign.MINUS);

		assertThat(read(format(Sign.class), record)).isEqualTo(Sign.MINUS);
	}

	@Test
	void aClassThatAvroCannotHoldIsRefusedBeforeAnyRow() {
		assertThatExceptionOfType(ConfigException.class).isThrownBy(format(Odd.class)::serializer)
			.withMessageContaining("java.lang.Thread has no Avro type");
		assertThatExceptionOfType(ConfigException.class).isThrownBy(format(Odd.class)::deserializer);
	}

	@Test
	void anOldVersionIsReadWithDefaultsButNotWrittenWithAtTheLossOfFields() {
		Order order = read(format(Order.class), write(OLD_ORDER, OLD_ROW));

		assertThat(order).isEqualTo(new Order(1L, "a", null, new BigDecimal("1.50"),
				Instant.parse("2027-01-01T00:00:00Z"), Status.OPEN, List.of(), Map.of()));
		assertThat(read(format(Created.class), write(
				"{'type':'record','name':'Created','fields':[{'name':'gone','type':['null','string']},{'name':'id','type':'int'}]}",
				"{'id':1}")))
			.isEqualTo(new Created(1, null));
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format(Order.class).schema(quoted(OLD_ORDER)).serializer().serialize(this.topic, order))
			.withMessageContaining("does not declare");
	}

	@Test
	void anotherScaleOrTimeUnitIsNeverMisread() {
		for (String changed : List.of(OLD_ORDER.replace("'scale':2", "'scale':3"),
				OLD_ORDER.replace("millis", "micros"))) {
			byte[] record = write(changed, OLD_ROW);
			assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> read(format(Order.class), record))
				.withMessageContaining("and the class has");
			AvroVectorTests.Plain plain = read(format(AvroVectorTests.Plain.class), record);
			assertThat(plain.total()).isEqualByComparingTo("1.5");
			assertThat(plain.placed()).isEqualTo("2027-01-01T00:00:00Z");
		}
	}

	@Test
	void severalTypesShareATopicAndEachIsReadAsTheClassOfItsName() {
		Serializer<Object> writer = format(Object.class).subjectStrategy(SubjectStrategy.TOPIC_RECORD).serializer();
		List<Object> rows = List.of(new Created(1, "a"), new Cancelled(1), new Line("a", 1));
		List<byte[]> records = rows.stream().map((row) -> writer.serialize(this.topic, row)).toList();

		assertThat(registry.subjects()).contains(this.topic + "-dev.sluice.schema.avro.Created",
				this.topic + "-shop.avro.Line");
		assertThat(records).map((record) -> read(format(Object.class).types(Event.class, Line.class), record))
			.isEqualTo(rows);
		assertThat(read(format(Event.class), records.get(1))).isEqualTo(new Cancelled(1));
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> read(format(Created.class), records.get(1)))
			.withMessageContaining("is dev.sluice.schema.avro.Cancelled, not");
	}

	@Test
	void severalTypesShareAUnionOfReferences() {
		registry.add("line", Line.getClassSchema().toString()).put("schemaType", "AVRO");
		registry.add("cancelled", ClassSchemas.generate(Cancelled.class).toString()).put("schemaType", "AVRO");
		AvroSerde<Object> serde = format(Object.class).types(Cancelled.class, Line.class)
			.schema(quoted("['shop.avro.Line','dev.sluice.schema.avro.Cancelled']"),
					new SchemaReference("shop.avro.Line", "line", 1),
					new SchemaReference("dev.sluice.schema.avro.Cancelled", "cancelled", 1))
			.serde();

		for (Object row : List.of(new Cancelled(1), new Line("a", 1))) {
			assertThat(serde.deserializer().deserialize(this.topic, serde.serializer().serialize(this.topic, row)))
				.isEqualTo(row);
		}
	}

	@Test
	void genericRowsOfTwoSchemasEachGetTheirOwnId() {
		Serializer<GenericRecord> writer = format(GenericRecord.class).serializer();
		for (String name : List.of("a", "b", "a")) {
			GenericRecord row = new GenericRecordBuilder(
					new Schema.Parser().parse(quoted(recordOf("'int'").replace("'v'", "'" + name + "'"))))
				.set(name, 1)
				.build();
			assertThat(read(format(JsonNode.class), writer.serialize(this.topic, row)))
				.isEqualTo(json("{'" + name + "':1}"));
		}
	}

	@Test
	void aSchemaPicksNoClass() {
		byte[] record = write(
				recordOf("{'type':'string','java-class':'java.io.File'}").replace("'R'", "'shop.avro.Line'"),
				"{'v':'x'}");

		assertThat(read(format(Object.class), record)).isInstanceOfSatisfying(GenericData.Record.class,
				(row) -> assertThat(row.get("v")).isInstanceOf(CharSequence.class));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					['float','double','long']                    | 9007199254740993 | 9007199254740993
					['float','double']                           | 0.1234567890123  | 0.1234567890123
					['bytes','int','string']                     | '1234'           | '1234'
					'int'                                        | '17'             | 17
					['null','int']                               | ''               | null
					['null','string']                            | ''               | ''
					'boolean'                                    | 'TRUE'           | true
					'double'                                     | 'NaN'            | 'NaN'
					{'type':'bytes','logicalType':'big-decimal'} | 1.230            | 1.230
					{'type':'long','logicalType':'timestamp-millis'} | '2027-01-01T01:00:00.0019+01:00' | '2027-01-01T00:00:00.001Z'
					{'type':'long','logicalType':'timestamp-nanos'}  | -9223372036854775808 | '1677-09-21T00:12:43.145224192Z'
					""")
	void aValueKeepsItsMeaning(String type, String written, String expected) {
		assertThat(read(format(byte[].class), write(type, written))).asString().isEqualTo(quoted(expected));
		assertThat(write(type, expected)).isEqualTo(write(type, written));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			'int'    | {'v':2147483648}   | $.v: must fit in 32 bits
			'long'   | {'v':1.5}          | $.v: must be a whole number
			'long'   | {'v':1e999999999}  | $.v: must have at most 2000 digits
			'float'  | {'v':1e39}         | $.v: is too large
			'string' | {'v':1}            | $.v: must be a string
			'string' | {'v':'\\ud800'}    | $.v: has half of a surrogate pair
			'string' | {}                 | $.v: is missing
			'string' | {'v':null}         | $.v: must not be null
			'string' | {'v':'a','w':1}    | $.*: the schema does not declare
			{'type':'array','items':['int','boolean']} | {'v':[1,'x']} | $.v[1]: fits no branch
			{'type':'bytes','logicalType':'decimal','precision':3,'scale':2} | {'v':0.001} | without rounding
			{'type':'bytes','logicalType':'decimal','precision':3,'scale':2} | {'v':10}    | decimal(3, 2)
			""")
	void aRowThatWouldChangeIsRefusedWithItsPlace(String type, String row, String message) {
		assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> write(recordOf(type), row))
			.withMessageContaining(message);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			'string'                        | feffffff0f         | wrong length
			'bytes'                         | 01                 | wrong length
			'string'                        | 02ff               | not UTF-8
			'int'                           | 0000               | bytes follow
			{'type':'array','items':'null'} | feffffff0f00       | more values
			{'type':'map','values':'int'}   | ffffffffffffffffff01 00 | more values
			'R'                             | ``                 | levels deep
			{'type':'bytes','logicalType':'big-decimal'} | 0afeffffff0f | wrong length
			{'type':'fixed','name':'F','size':2000000000} | 00  | wrong length
			""")
	void aHostileRecordIsRefusedBeforeAnythingIsAllocated(String type, String payload, String message) {
		int id = registry.add(this.topic, quoted(recordOf(type))).put("schemaType", "AVRO").get("id").asInt();
		byte[] record = HexFormat.of().parseHex("00%08x%s".formatted(id, payload.replace(" ", "")));

		for (Class<?> rows : List.of(JsonNode.class, GenericRecord.class)) {
			assertThatExceptionOfType(SerializationException.class)
				.isThrownBy(() -> read(format(rows).logicalTypes(true), record))
				.withMessageContaining(message);
		}
	}

	@Test
	void nestedUnionsAreNotTriedInEveryWay() {
		String schema = recordOf(
				"['null','R',{'type':'record','name':'S','fields':[{'name':'v','type':['null','R','S']}]}]");

		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> write(schema, "{'v':".repeat(200) + "1" + "}".repeat(200)))
			.withMessageContaining("too many nested unions");
	}

	private static String recordOf(String type) {
		return "{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}";
	}

	private byte[] write(String schema, String row) {
		return format(JsonNode.class).schema(quoted(schema)).serializer().serialize(this.topic, json(row));
	}

	private <T> T read(AvroFormat<T> format, byte[] record) {
		return format.deserializer().deserialize(this.topic, record);
	}

	private static <T> AvroFormat<T> format(Class<T> type) {
		return AvroFormat.of(client, type);
	}

	sealed interface Event {

	}

	record Created(long id, String name) implements Event {
	}

	record Cancelled(long id) implements Event {
	}

	enum Sign {

		PLUS, MINUS {
			@Override
			public String toString() {
				return "-";
			}
		}

	}

	record Odd(Thread thread) {
	}

	record Everything(boolean flag, short small, float ratio, @AvroDecimal(precision = 5, scale = 2) BigDecimal price,
			UUID id, LocalDate day, LocalTime time, Instant at, Set<Status> states, Map<String, Optional<String>> notes,
			Event event, Everything next) {
	}

}
