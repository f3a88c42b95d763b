package dev.sluice.serde;

import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

import static dev.sluice.serde.TestMapper.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * A refusal names its cause, and holds no data anywhere in its chain of causes.
 */
class JsonMessagesTests {

	private static final List<JsonMapping> MAPPINGS = List.of(JsonMapping.standard(),
			new Jackson3Mapping(new JsonMapper()));

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			{"ratio":NaN}                  | NaN is not a JSON number
			{"ratio":nan}                  | NaN is not a JSON number
			{"ratio":-Infinity}            | Infinity is not a JSON number
			`# secret`                     | no comments
			// secret                      | no comments
			{"id":1} // secret             | no comments
			{/* secret */}                 | no comments
			{"id":1,}                      | trailing comma
			{"ids":[1, ]}                  | trailing comma
			{"id":1},                      | trailing comma
			{"ids":[1,,2]}                 | a value is missing
			{"id":}                        | a value is missing
			{'secret':1}                   | not single ones
			{“secret”:1}                   | typographic quotes
			{secret:1}                     | a name is not in double quotes
			{"name":secret}                | text that is not in double quotes
			{"open":True}                  | true, false and null
			{"name":None}                  | true, false and null
			{"id":007}                     | leading zero
			{"id":+7}                      | plus sign
			{"id":0x1F}                    | hexadecimal
			{"ratio":.5}                   | digits on both sides
			{"ratio":5.}                   | digits on both sides
			{"ratio":1,5}                  | decimal comma
			{"other":2026-01-31}           | not in double quotes
			{"name":"C:\\secret"}          | an escape is unknown
			{"name":"sec\tret"}            | a control character is not escaped
			{"id":\u00a01}                 | no-break space
			{"id":1 "name":"secret"}       | a comma or } is expected
			{"\\ud800secret":1}            | half a surrogate pair
			{"id":1,                       | cut off
			{"open":tru                    | cut off
			{"name":"secret                | cut off
			{"id":1}{"id":2}               | more text follows
			""")
	void textThatIsNotJsonIsRefusedWithItsCause(String json, String cause) {
		assertRefused(JsonMapping.standard(), JsonNode.class, json, cause);
		MAPPINGS.forEach((mapping) -> assertRefused(mapping, Row.class, json, cause));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			{"at":"31.01.2026 secret"}             | Instant at $.at: it is a date or time in another format
			{"at":"2026-01-31 08:15:00"}           | a space between the date and the time
			{"at":"2026-01-31T08:15:00"}           | no offset from UTC. By default the mapper reads ISO 8601
			{"at":"2026-01-31"}                    | a date without a time
			{"day":"01/31/2026"}                   | ISO 8601, such as 2030-12-31
			{"day":"2026-02-30"}                   | one that does not exist
			{"old":"secret"}                       | another format
			{"id":"1,234"}                         | Long at $.id: it is a string that is not a plain number
			{"id":true}                            | it is a boolean
			{"ids":{"secret":1}}                   | it is an object
			{"name":["secret"]}                    | it is an array
			{"open":"secret"}                      | other than true or false
			{"weekday":"secret"}                   | not one of the enum's constants
			{"shape":{"@type":"secret"}}           | its type id is missing or unknown
			["secret"]                             | it is an array
			{"uri":"secret secret"}                | URI at $.uri
			{"price":1e99999999999}                | at $.price
			{"accounts":{"secret":{"id":"x"}}}     | at $.accounts.*.id:
			{"accounts":{"name":{"id":"x"}}}       | at $.accounts.*.id:
			{"accounts":{"secret":NaN}}            | NaN
			{"numbered":{"secret":1}}              | at $.numbered
			{"loose":{"secret":"x"}}               | at $.loose.*:
			{"loose":{"other_name":"x"}}           | at $.loose.other_name:
			{"id":1,"id":2,"ids":"secret"}         | at $.ids
			""")
	void aValueThatDoesNotFitIsRefusedWithItsPathAndCause(String json, String cause) {
		MAPPINGS.forEach((mapping) -> assertRefused(mapping, Row.class, json, cause));
	}

	@Test
	void theNameOfAnUnknownPropertyIsData() {
		for (JsonMapping mapping : List.of(JsonMapping.of(new ObjectMapper().findAndRegisterModules()),
				new Jackson3Mapping(
						JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build()))) {
			assertRefused(mapping, Row.class, "{\"secret\":1}", "unknown property at $.*");
		}
	}

	@Test
	void whatDependsOnTheRecordIsNeverBlamedOnTheClass() {
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> JsonMapping.standard().codec(Account.class).read(bytes("{\"id\":1,\"id\":2}")))
			.withMessageEndingWith("a property occurs twice at $.id")
			.matches((ex) -> !ex.isTypeAtFault());
		UnlistedClassesTests.Base cyclic = new UnlistedClassesTests.Base();
		cyclic.next = cyclic;
		for (JsonMapping mapping : MAPPINGS) {
			assertThatExceptionOfType(JsonException.class)
				.isThrownBy(() -> mapping.codec(UnlistedClassesTests.Base.class).write(cyclic))
				.withMessageEndingWith("contains itself at $.next")
				.matches((ex) -> !ex.isTypeAtFault());
		}
	}

	@Test
	void aMapperThatRefusesDuplicatesSaysSo() {
		for (JsonMapping mapping : List.of(
				JsonMapping.of(new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)),
				new Jackson3Mapping(
						JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build()))) {
			assertRefused(mapping, Map.class, "{\"secret\":1,\"secret\":2}", "a property occurs twice");
		}
	}

	@Test
	void aMarkdownFenceIsNamed() {
		assertRefused(JsonMapping.standard(), JsonNode.class, "```json", "Markdown code fence");
	}

	@Test
	void aKeyIsLeftOutWhenWritingToo() {
		for (JsonMapping mapping : MAPPINGS) {
			assertThatExceptionOfType(JsonException.class)
				.isThrownBy(() -> mapping.codec(Object.class).write(Map.of("secret", new Failing())))
				.withMessageEndingWith("IllegalStateException at $.*.total")
				.withCauseInstanceOf(IllegalStateException.class);
		}
	}

	@Test
	void whatTheMapperAllowsIsNotNamedAsTheCause() {
		JsonMapping lenient = JsonMapping.of(com.fasterxml.jackson.databind.json.JsonMapper.builder()
			.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
			.build());
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> lenient.codec(Map.class).read(bytes("/* a comment */ {\"id\":1 2}")))
			.withMessageContaining("not valid JSON")
			.withMessageNotContaining("comment");
	}

	@Property(tries = 1500, seed = "17")
	void noDamageBringsDataIntoTheMessageOrBlamesTheClass(@ForAll long seed) {
		Random random = new Random(seed);
		byte[] json = bytes(
				"{\"name\":\"secret é\",\"price\":1.5e3,\"at\":\"2026-01-31T08:15:00Z\",\"uri\":\"secret\",\"accounts\":{\"secret\":{\"id\":1}},\"loose\":{\"secret\":1}}");
		for (int i = random.nextInt(3); i >= 0; i--) {
			json[random.nextInt(json.length)] = random.nextBoolean() ? (byte) random.nextInt(256)
					: (byte) "{}[]\",:.-0e \\\0".charAt(random.nextInt(14));
		}
		for (JsonMapping mapping : MAPPINGS) {
			try {
				mapping.codec(Row.class).read(json);
			}
			catch (JsonException ex) {
				assertThat(ex).hasNoCause().message().doesNotContain("ecre");
				assertThat(ex.isTypeAtFault()).isFalse();
			}
		}
	}

	private static void assertRefused(JsonMapping mapping, Class<?> type, String json, String cause) {
		// The text starts at an offset, as a line of a file does.
		byte[] padded = bytes("[".repeat(50) + json + "]]");
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> mapping.codec(type).read(padded, 50, padded.length - 52))
			.withMessageContaining(cause)
			.withMessageNotContaining("secret")
			.withNoCause();
	}

	record Row(Long id, String name, Double ratio, BigDecimal price, Boolean open, List<Long> ids, Instant at,
			LocalDate day, Date old, DayOfWeek weekday, URI uri, ExactReadingTests.Shape shape,
			Map<String, Account> accounts, Map<Long, Long> numbered, Loose loose) {

	}

	record Account(Long id) {

	}

	static class Loose {

		@JsonProperty("other_name")
		public int otherName;

		@JsonAnySetter
		final Map<String, Integer> rest = new HashMap<>();

	}

	static class Failing {

		public int getTotal() {
			throw new IllegalStateException();
		}

	}

}
