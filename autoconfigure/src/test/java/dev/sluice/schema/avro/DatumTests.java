package dev.sluice.schema.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.RandomData;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import shop.avro.Line;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.StubRegistry;

import static dev.sluice.schema.ConfluentVectors.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Generic rows and generated classes, compared with Avro's own reader and writer.
 */
class DatumTests {

	private static final Schema EVERYTHING = parse(
			"""
					{'type':'record','name':'All','fields':[
					{'name':'flag','type':'boolean'},{'name':'i','type':'int'},{'name':'l','type':'long'},
					{'name':'f','type':'float'},{'name':'d','type':'double'},{'name':'raw','type':'bytes'},{'name':'utf8','type':'string'},
					{'name':'text','type':{'type':'string','avro.java.string':'String'}},
					{'name':'kind','type':{'type':'enum','name':'Kind','symbols':['A','B','C']}},
					{'name':'hash','type':{'type':'fixed','name':'Hash','size':3}},
					{'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':200,'scale':2}},
					{'name':'cents','type':{'type':'fixed','name':'Cents','size':8,'logicalType':'decimal','precision':18,'scale':2}},
					{'name':'days','type':{'type':'array','items':{'type':'int','logicalType':'date'}}},
					{'name':'at','type':['null',{'type':'long','logicalType':'timestamp-millis'}]},
					{'name':'any','type':{'type':'map','values':['int','long','string','Kind','Hash','null',{'type':'array','items':'double'}]}},
					{'name':'next','type':['All','null']}]}""");

	@AutoClose
	private static final StubRegistry registry = new StubRegistry();

	private static final RegistryClient client = registry.client();

	private final String topic = UUID.randomUUID().toString();

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void genericRowsAreReadAndWrittenAsByAvro(boolean logicalTypes) throws IOException {
		GenericData model = AvroModels.generic(logicalTypes);
		byte[] prefix = prefixOf(EVERYTHING);
		AvroSerde<Object> serde = AvroFormat.of(client, Object.class).logicalTypes(logicalTypes).serde();
		for (Object random : new RandomData(EVERYTHING, 100, 18)) {
			byte[] payload = encode(withValidDecimals((GenericRecord) random), AvroModels.generic(false));
			GenericRecord expected = new GenericDatumReader<GenericRecord>(EVERYTHING, EVERYTHING, model).read(null,
					DecoderFactory.get().binaryDecoder(payload, null));
			GenericRecord row = (GenericRecord) serde.deserializer().deserialize(this.topic, concat(prefix, payload));
			// Avro prints rows as JSON, in which the order of a map does not count.
			assertThat(new ObjectMapper().readTree(row.toString()))
				.isEqualTo(new ObjectMapper().readTree(expected.toString()));
			assertThat(Stream.of("utf8", "text", "kind", "hash", "price"))
				.allSatisfy((name) -> assertThat(row.get(name)).hasSameClassAs(expected.get(name)));
			assertThat(serde.serializer().serialize(this.topic, row)).endsWith(encode(row, model));
		}
	}

	@Test
	void anotherVersionIsResolvedToAGeneratedClassAsByAvro() throws IOException {
		Schema old = parse(
				"""
						{'type':'record','name':'Evolved','namespace':'dev.sluice.schema.avro.DatumTests$','fields':[
						{'name':'gone','type':{'type':'map','values':['null','bytes']}},
						{'name':'toDouble','type':['int','long','float']},{'name':'formerName','type':'int'},
						{'name':'toFloat','type':'long'},{'name':'toUnion','type':'string'},{'name':'toBytes','type':'string'},
						{'name':'status','type':{'type':'enum','name':'shop.avro.Status','symbols':['PAID','LOST','OPEN']}}]}""");
		byte[] prefix = prefixOf(old);
		Deserializer<Evolved> reader = AvroFormat.of(client, Evolved.class).deserializer();
		for (Object random : new RandomData(old, 100, 18)) {
			byte[] payload = encode((GenericRecord) random, GenericData.get());
			Object expected = new GenericDatumReader<>(old, Evolved.SCHEMA, AvroModels.generic(false)).read(null,
					DecoderFactory.get().binaryDecoder(payload, null));
			Evolved row = reader.deserialize(this.topic, concat(prefix, payload));
			assertThat(GenericData.get().toString(row)).isEqualTo(expected.toString());
			assertThat(row.get("status")).isInstanceOf(shop.avro.Status.class);
			((List<?>) row.get("added")).clear();
		}
	}

	@Test
	void aGeneratedClassMayGiveAStringFieldAClassOfItsOwn() {
		AvroSerde<Priced> serde = AvroFormat.of(client, Priced.class).serde();
		Priced row = new Priced();
		row.put(0, new BigDecimal("1.50"));
		assertThat(serde.deserializer().deserialize(this.topic, serde.serializer().serialize(this.topic, row)).get(0))
			.isEqualTo(new BigDecimal("1.50"));
	}

	@Test
	void aDecimalOfAnyLengthHasTheBytesThatAvroGivesIt() {
		Schema schema = LogicalTypes.decimal(30, 2).addToSchema(Schema.create(Schema.Type.BYTES));
		AvroSerde<BigDecimal> serde = AvroFormat.of(client, BigDecimal.class).schema(schema.toString()).serde();
		for (int bits = 0; bits < 80; bits++) {
			BigInteger edge = BigInteger.ONE.shiftLeft(bits);
			for (BigInteger digits : List.of(edge, edge.negate(), edge.not(), edge.subtract(BigInteger.ONE))) {
				byte[] record = serde.serializer().serialize(this.topic, new BigDecimal(digits, 2));
				assertThat(Arrays.copyOfRange(record, 5, record.length)).isEqualTo(digits.toByteArray());
				assertThat(serde.deserializer().deserialize(this.topic, record)).isEqualTo(new BigDecimal(digits, 2));
			}
		}
	}

	static Stream<Arguments> valuesThatDoNotFit() {
		GenericRecord line = new GenericRecordBuilder(Line.getClassSchema()).set("sku", "a").set("quantity", 1).build();
		return Stream.of(Arguments.of("i", (1L << 32) + 5, "$.i: must fit in 32 bits"),
				Arguments.of("l", 1.5, "$.l: must be a whole number"), Arguments.of("l", "1", "$.l: must be long"),
				Arguments.of("utf8", null, "$.utf8: must not be null"),
				Arguments.of("hash", new GenericData.Fixed(null, new byte[4]), "$.hash: must have 3 bytes"),
				Arguments.of("price", new BigDecimal("0.001"), "without rounding"),
				Arguments.of("any", Map.of("secret", true), "$.any.*: fits no branch"),
				Arguments.of("next", line, "$.next: must be a record of the type All"));
	}

	@ParameterizedTest
	@MethodSource("valuesThatDoNotFit")
	void aValueThatWouldChangeIsRefusedWithItsPlace(String field, Object value, String message) {
		GenericRecord row = (GenericRecord) new RandomData(EVERYTHING, 1, 18).iterator().next();
		row.put(field, value);
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> AvroFormat.of(client, Object.class).serializer().serialize(this.topic, row))
			.withMessageContaining(message);
	}

	private static GenericRecord withValidDecimals(GenericRecord row) {
		for (GenericRecord each = row; each != null; each = (GenericRecord) each.get("next")) {
			((GenericData.Fixed) each.get("cents")).bytes()[0] >>= 5;
			if (!((ByteBuffer) each.get("price")).hasRemaining()) {
				each.put("price", ByteBuffer.allocate(1));
			}
		}
		return row;
	}

	private byte[] prefixOf(Schema schema) {
		int id = registry.add(this.topic, schema.toString()).put("schemaType", "AVRO").get("id").asInt();
		return ByteBuffer.allocate(5).putInt(1, id).array();
	}

	private static byte[] concat(byte[] prefix, byte[] payload) {
		return ByteBuffer.allocate(prefix.length + payload.length).put(prefix).put(payload).array();
	}

	private static byte[] encode(GenericRecord row, GenericData model) throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		new GenericDatumWriter<>(row.getSchema(), model).write(row,
				EncoderFactory.get().directBinaryEncoder(bytes, null));
		return bytes.toByteArray();
	}

	private static Schema parse(String schema) {
		return new Schema.Parser(NameValidator.NO_VALIDATION).parse(quoted(schema));
	}

	/** What Avro's compiler generates, without the accessors. */
	abstract static class Generated extends SpecificRecordBase {

		private final Object[] values = new Object[getSchema().getFields().size()];

		@Override
		public Object get(int field) {
			return this.values[field];
		}

		@Override
		public void put(int field, Object value) {
			this.values[field] = value;
		}

	}

	public static final class Evolved extends Generated {

		static final Schema SCHEMA = parse(
				"""
						{'type':'record','name':'Evolved','namespace':'dev.sluice.schema.avro.DatumTests$','fields':[
						{'name':'added','type':{'type':'array','items':'int'},'default':[1]},
						{'name':'status','type':{'type':'enum','name':'shop.avro.Status','symbols':['OPEN','PAID'],'default':'OPEN'}},
						{'name':'toLong','aliases':['formerName'],'type':'long'},{'name':'toFloat','type':'float'},
						{'name':'toDouble','type':'double'},{'name':'toUnion','type':['null','string']},{'name':'toBytes','type':'bytes'}]}""");

		@Override
		public Schema getSchema() {
			return SCHEMA;
		}

	}

	public static final class Priced extends Generated {

		static final Schema SCHEMA = parse("""
				{'type':'record','name':'Priced','namespace':'dev.sluice.schema.avro.DatumTests$','fields':[
				{'name':'price','type':{'type':'string','java-class':'java.math.BigDecimal'}}]}""");

		@Override
		public Schema getSchema() {
			return SCHEMA;
		}

	}

}
