package dev.sluice.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.serde.JsonMapping;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.TestCluster.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class JsonStreamTests {

	private final Map<String, MemoryDestination<byte[]>> topics = new HashMap<>();

	private final MemoryDestination<DeadLetter> deadLetters = new MemoryDestination<>();

	@Test
	void theFirstMatchingRouteWinsAndTombstonesGoEverywhere() {
		JsonChain chain = JsonChain.builder()
			.add("route", Map.of("topic", "audit", "field", "$", "at_least", 100, "copy", true))
			.add("route", Map.of("topic", "huge", "field", "$", "at_least", 1000))
			.add("route", Map.of("topic", "big", "field", "$", "at_least", 100))
			.build();
		RunResult result = run(chain, List.of(message("5"), message("500"), message("5000"), Message.tombstone("k")));
		assertThat(values("out")).containsExactly("5", null);
		assertThat(values("big")).containsExactly("500", null);
		assertThat(values("huge")).containsExactly("5000", null);
		assertThat(values("audit")).containsExactly("500", "5000", null);
		assertThat(result.filtered()).isZero();
		assertThatExceptionOfType(TemplateException.class).isThrownBy(chain::step).withMessageContaining("JsonStream");
	}

	@Test
	void setsKeysAndHeadersAndStopsTombstonesWhoseKeyWouldBeWrong() {
		JsonChain chain = JsonChain.builder()
			.add("set_key", Map.of("field", "id"))
			.add("set_header", Map.of("name", "kind", "field", "kind"))
			.add("set_header", Map.of("name", "by", "value", "sluice"))
			.build();
		RunResult result = run(chain,
				List.of(message("{\"id\":7,\"kind\":\"é\"}").withHeader("kind", "old").withHeader("trace", "t"),
						message("{}").withKey("kept"), Message.tombstone("k")));
		List<Message<byte[]>> output = this.topics.get("out").messages();
		assertThat(output).extracting(Message::key).containsExactly("7", "kept");
		assertThat(output.get(0).headers()).extracting((header) -> header.name() + "=" + header.text())
			.containsExactly("trace=t", "kind=é", "by=sluice");
		assertThat(result.skipped()).isOne();
	}

	@Test
	void anInvalidRecordIsADeadLetterWithItsOwnBytesAndLeavesNoTrace() {
		RunResult result = run(JsonChain.builder().copyField("a", "b").build(),
				List.of(message("{\"a\":1,\"z\":[tru]}"), message(""), message("{\"z\":0}"), message("{\"a\":2}")));
		assertThat(values("out")).containsExactly("null", "{\"b\":2}");
		assertThat(this.deadLetters.rows()).extracting((letter) -> text(letter.value()))
			.containsExactly("{\"a\":1,\"z\":[tru]}", "");
		assertThat(result.deadLettered()).isEqualTo(2);
	}

	@Test
	void aChainIsAStepForTypedRows() {
		JsonChain chain = JsonChain.builder().copyInput().maskField("card").build();
		MemoryDestination<JsonNode> rows = new MemoryDestination<>();
		MemorySource.of(List.of(new Payment("4111", 5)))
			.through(chain.step(Payment.class, JsonNode.class))
			.linkTo(rows)
			.execute();
		assertThat(rows.rows()).singleElement().hasToString("{\"card\":\"****\",\"total\":5}");
	}

	@Test
	void typedRowsUseTheApplicationsMapperInBothDirections() {
		JsonChain chain = JsonChain.builder().copyInput().maskField("$.paid_by.card_number").build();
		assertThat(runInSnakeCase(chain)).containsExactly(new Order(7, new Card("****")));
	}

	@Test
	void aMaskThatTheMappersNamingWouldDefeatFailsTheRun() {
		JsonChain chain = JsonChain.builder().copyInput().maskField("$.paid_by.cardNumber").build();
		assertThatThrownBy(() -> runInSnakeCase(chain))
			.hasMessageContaining("the mapper writes cardNumber as card_number");
	}

	private static List<Order> runInSnakeCase(JsonChain chain) {
		JsonMapping mapping = JsonMapping
			.of(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE));
		MemoryDestination<Order> rows = new MemoryDestination<>();
		MemorySource.of(List.of(new Order(7, new Card("4111"))))
			.through(chain.step(Order.class, Order.class))
			.linkTo(rows)
			.onError(ErrorPolicy.skip())
			.runtime(new SluiceRuntime(List::of, () -> mapping, Thread::new))
			.execute();
		return rows.rows();
	}

	private RunResult run(JsonChain chain, List<Message<byte[]>> input) {
		return new JsonStream("test", "in", "out", chain)
			.network(MemorySource.ofMessages(input),
					(topic) -> this.topics.computeIfAbsent(topic, (name) -> MemoryDestination.withTombstones()))
			.onError(ErrorPolicy.deadLetter(this.deadLetters))
			.execute();
	}

	private List<String> values(String topic) {
		return this.topics.get(topic)
			.messages()
			.stream()
			.map((each) -> each.isTombstone() ? null : text(each.value()))
			.toList();
	}

	private static Message<byte[]> message(String json) {
		return Message.of(bytes(json));
	}

	record Order(int orderId, Card paidBy) {
	}

	record Card(String cardNumber) {
	}

	record Payment(String card, int total) {
	}

}
