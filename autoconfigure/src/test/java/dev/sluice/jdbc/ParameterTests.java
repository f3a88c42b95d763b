package dev.sluice.jdbc;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.SqlParameterValue;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How a row becomes the statement's parameters.
 */
@ParameterizedClass
@MethodSource("dev.sluice.testing.TestDatabase#each")
class ParameterTests extends DatabaseTests {

	private static final String INSERT = "insert into t (id, name) values (:id, :name)";

	ParameterTests(TestDatabase kind) {
		super(kind.another());
		execute("create table t (id numeric(12, 2), name varchar(200), place integer generated always as identity)");
	}

	private List<String> names() {
		return this.jdbc.queryForList("select name from t order by place", String.class);
	}

	/** Reads JSON texts as Jackson 2 trees, Jackson 3 trees, or maps and lists. */
	private static List<Object> parse(String model, String... texts) {
		Function<String, Object> parser = switch (model) {
			case "jackson2" -> (text) -> JsonMapping.standard().codec(JsonNode.class).read(TestCluster.bytes(text));
			case "jackson3" -> JsonMapper.shared()::readTree;
			default -> (text) -> JsonMapping.standard().codec(Object.class).read(TestCluster.bytes(text));
		};
		return Stream.of(texts).map(parser).toList();
	}

	@ParameterizedTest
	@ValueSource(strings = { "jackson2", "jackson3", "maps" })
	void aRowOfTheWrongShapeIsABadRecordAndNeverARowOfNulls(String model) {
		keepingBadRecords(into(INSERT,
				parse(model, "{\"id\":1,\"name\":\"a😀\"}", "[1,\"hunter2\"]", "\"{\\\"name\\\":\\\"hunter2\\\"}\"",
						"7", "{}", "{\"hunter2\":1}", "{\"name\":\"hunter2\\ud800\"}", "{\"name\":\"\\udc00\\ud800\"}",
						"{\"id\":null}", "{\"name\":{\"a\":[1,true]}}")))
			.execute();
		assertThat(badRows()).containsExactly(1, 2, 3, 4, 5, 6, 7);
		assertThat(names()).containsExactly("a😀", null, "{\"a\":[1,true]}");
	}

	@ParameterizedTest
	@ValueSource(strings = { "jackson2", "jackson3", "maps" })
	void aPathThatMeetsAnotherShapeIsABadRecordButAMissingFieldIsNull(String model) {
		keepingBadRecords(into("insert into t (id, name) values (:id, :customer.name)",
				parse(model, "{\"id\":1,\"customer\":{\"name\":\"a\"}}", "{\"id\":2,\"customer\":[{\"name\":\"b\"}]}",
						"{\"id\":3,\"customer\":\"hunter2\"}", "{\"id\":4,\"customer\":null}", "{\"id\":5}")))
			.execute();
		assertThat(badRows()).containsExactly(1, 2);
		assertThat(names()).containsExactly("a", null, null);
	}

	@Test
	void aJsonNullIsABadRecord() {
		assertThat(failure(BadRecordException.class, into(INSERT, parse("jackson2", "null"))::execute))
			.hasMessageContainingAll(":id", "NULL");
	}

	@Test
	void aMisspelledPropertyOfAClassFailsTheRun() {
		for (String parameter : List.of(":m", ":n.value")) {
			Network network = keepingBadRecords(into("insert into t (id) values (" + parameter + ")", Row.range(0, 3)));
			assertThat(failure(SluiceException.class, network::execute)).hasMessageContainingAll(parameter, "spelling");
		}
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 300 })
	void aNumberIsRoundedOrRefusedButNeverStoredWrongly(int fillers) {
		List<Object> rows = new ArrayList<>();
		Stream.of("1e-20000", "1e200000", "1e131072", "-1e999999999", "1e10", "1e-16000", "0.126")
			.forEach((number) -> rows.add(Map.of("id", new BigDecimal(number))));
		rows.addAll(Collections.nCopies(fillers, Map.of("id", BigDecimal.ONE)));
		keepingBadRecords(into(INSERT, rows)).execute();
		assertThat(badRows()).containsExactly(0, 1, 2, 3, 4);
		assertThat(this.jdbc.queryForList("select id from t order by place limit 3", String.class))
			.containsExactly("0.00", "0.13", "1.00");
	}

	@Test
	void anUpdateThatMatchesNoRowIsSkipped() {
		execute("insert into t (id) values (1), (3)");
		RunResult result = MemorySource.of(List.of(0, 3))
			.flatMap((first) -> Row.range(first, first + 3))
			.linkTo(this.<Row>builder().sql("/* by id */ update t set name = 'seen' where id = :n").build())
			.execute();
		assertThat(result).extracting(RunResult::written, RunResult::skipped).containsExactly(2L, 4L);
	}

	@Test
	void nestedValuesAreWhatTheApplicationsMapperWrites() {
		JsonMapping snakeCase = JsonMapping
			.of(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
		Card card = new Card("Ann", SECRET);
		Order order = new Order(new Reference("r-1"), card, List.of(SECRET), List.of(SECRET),
				Map.of("k", List.of(card)));
		String cardJson = "{\"holder_name\":\"Ann\",\"number\":\"****\"}";
		Map.of(":mainCard", cardJson, ":main_card", cardJson, ":oldNumbers", "[\"****\"]", ":pins", "[\"****\"]",
				":more", "{\"k\":[" + cardJson + "]}", ":more.k", "[" + cardJson + "]", ":reference", "r-1",
				":main_card.holder_name", "Ann", ":mainCard.number", SECRET)
			.forEach((parameter, stored) -> {
				execute("delete from t");
				into("insert into t (name) values (" + parameter + ")", List.of(order))
					.runtime(new SluiceRuntime(List::of, () -> snakeCase, null))
					.execute();
				assertThat(names()).as(parameter).containsExactly(stored);
			});
	}

	@Test
	void parametersFromTheMappersTreeAreMaskedToo() {
		into(builder().sql("insert into t (name) values (:number)").parameters(new ObjectMapper()::valueToTree),
				List.of(new Card("Ann", SECRET)))
			.execute();
		assertThat(names()).containsExactly("****");
	}

	@Test
	void arraysAndSpringsTypedValuesStillGoToTheDriver() {
		execute("create table wide (tags varchar(9) array, bytes bytea, n integer)");
		into("insert into wide values (:tags, :bytes, :n)", List.of(Map.of("tags", new String[] { "a", "b" }, "bytes",
				new byte[] { 1, 2 }, "n", new SqlParameterValue(Types.INTEGER, "7"))))
			.execute();
		assertThat(this.jdbc.queryForObject("select tags[2] || octet_length(bytes) || n from wide", String.class))
			.isEqualTo("b27");
	}

	record Card(String holderName, @JsonSerialize(using = Mask.class) String number) {
	}

	record Reference(@JsonValue String text) {
	}

	record Order(Reference reference, Card mainCard, @JsonSerialize(contentUsing = Mask.class) List<String> oldNumbers,
			@JsonProperty("codes") @JsonSerialize(contentUsing = Mask.class) List<String> pins,
			Map<String, List<Card>> more) {
	}

	static class Mask extends JsonSerializer<String> {

		@Override
		public void serialize(String value, JsonGenerator generator, SerializerProvider provider) throws IOException {
			generator.writeString("****");
		}

	}

}
