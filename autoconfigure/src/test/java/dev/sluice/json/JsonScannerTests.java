package dev.sluice.json;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.sluice.flow.Message;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class JsonScannerTests {

	private static final JsonFactory JACKSON = new JsonFactory();

	private static final byte[] TELLING = "{}[],:\"\\ \n0-+.eEtu\0".getBytes(StandardCharsets.UTF_8);

	private static final JsonChain CHAIN = JsonChain.builder()
		.copyField("$.a.b", "x")
		.copyField("$.b[1].a", "y")
		.build();

	@Property(tries = 3000, seed = "1")
	void acceptsExactlyWhatAStrictDecoderAndJacksonAccept(@ForAll long seed) {
		RandomJson random = new RandomJson(seed);
		byte[] valid = random.value(3).getBytes(StandardCharsets.UTF_8);
		assertThat(accepts(valid)).isTrue();
		for (int i = 0; i < 20; i++) {
			byte[] changed = mutate(valid, random);
			assertThat(accepts(changed)).as(() -> Arrays.toString(changed)).isEqualTo(jacksonAccepts(changed));
		}
	}

	@Test
	void acceptsExactlyTheWellFormedUtf8Sequences() {
		int[] edges = { 0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0 };
		for (int lead = 0x80; lead <= 0xFF; lead++) {
			for (int second : edges) {
				for (int rest = 0; rest < 4; rest++) {
					byte[] text = { '"', (byte) lead, (byte) second, (byte) ((rest & 1) == 0 ? 0x41 : 0xBF),
							(byte) ((rest & 2) == 0 ? 0x41 : 0x80), '"' };
					assertThat(accepts(text)).as(Arrays.toString(text)).isEqualTo(jacksonAccepts(text));
				}
			}
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			''                  | there is no value
			'{"secret":1} junk' | more text follows the value at byte 13
			'{"secret":[1,2'    | the text is cut off at byte 14
			'{"secret":01}'     | a comma or } is expected at byte 11
			'{"secret":"\\x"}'  | an escape is unknown at byte 12
			'{secret:1}'        | a key in double quotes is expected at byte 1
			""")
	void saysWhatIsWrongAndWhereWithoutQuotingTheRecord(String json, String problem) {
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> CHAIN.process(json))
			.withMessage("Not valid JSON: " + problem);
	}

	@Test
	void pointsARegistryRecordToItsFormat() {
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> CHAIN.process("\0\0\0\0\7{}"))
			.withMessageContaining("input-format: json-schema");
	}

	@Test
	void passesOverAByteOrderMark() {
		assertThat(CHAIN.process("\uFEFF{\"a\":{\"b\":1}}")).contains("{\"x\":1}");
	}

	@Test
	void refusesNestingAndSizePastTheLimits() {
		assertThat(CHAIN.process("[".repeat(500) + "]".repeat(500))).contains("null");
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> CHAIN.process("[".repeat(1_000_000)))
			.withMessageContaining("limit of 500 levels");
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> run(new byte[JsonChain.MAX_RECORD_BYTES + 1]))
			.withMessageContaining("limit is 64 MiB");
	}

	private static byte[] mutate(byte[] valid, RandomJson random) {
		int at = random.below(valid.length);
		byte other = (random.below(3) == 0) ? (byte) random.below(256) : TELLING[random.below(TELLING.length)];
		ByteBuffer changed = ByteBuffer.allocate(valid.length + 1).put(valid, 0, at);
		switch (random.below(7)) {
			case 0, 1 -> changed.put(other).put(valid, at, valid.length - at);
			case 2, 3 -> changed.put(other).put(valid, at + 1, valid.length - at - 1);
			case 4, 5 -> changed.put(valid, at + 1, valid.length - at - 1);
			default -> changed.limit(at);
		}
		return Arrays.copyOf(changed.array(), changed.position());
	}

	private static List<Message<byte[]>> run(byte[] json) {
		List<Message<byte[]>> output = new ArrayList<>();
		CHAIN.step().apply(Message.of(json), output::add);
		return output;
	}

	private static boolean accepts(byte[] json) {
		try {
			assertThat(jacksonAccepts(run(json).get(0).value())).as("the output is valid").isTrue();
			return true;
		}
		catch (JsonRecordException ex) {
			return false;
		}
	}

	// In an escape, Jackson takes U+0142 for the digit B: it looks only at the low byte.
	private static String decode(byte[] json) throws IOException {
		return StandardCharsets.UTF_8.newDecoder()
			.decode(ByteBuffer.wrap(json))
			.toString()
			.replaceAll("[^\\x00-\\xFF]", "é");
	}

	private static boolean jacksonAccepts(byte[] json) {
		try (JsonParser parser = JACKSON.createParser(decode(json))) {
			return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
		}
		catch (IOException ex) {
			return false;
		}
	}

}
