package dev.sluice.kafka;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class WritingTests extends BrokerTests {

	@Test
	void rowsGoFromTopicToTopic() {
		String out = this.kafka.topic(3);
		RunResult result = source(topicOf(3, 5000)).build()
			.filter((row) -> row.n() % 2 == 0)
			.map((row) -> new Row(row.n() / 2))
			.linkTo(destination(out).build())
			.execute();
		assertThat(this.kafka.values(out)).containsExactlyInAnyOrderElementsOf(Row.json(0, 2500));
		assertThat(result).extracting(RunResult::read, RunResult::written, RunResult::filtered, RunResult::delivery)
			.containsExactly(5000L, 2500L, 2500L, Delivery.AT_LEAST_ONCE);
	}

	@Test
	void keysHeadersAndNumbersArriveAsTheyLeft() {
		String in = this.kafka.topic(1);
		String out = this.kafka.topic(1);
		String json = "{\"big\":123456789012345678901234567890,\"scale\":1.10,\"tiny\":0.00000001,\"e\":1e400,\"z\":-0.0,\"t\":\"żółw 😀\"}";
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(in, new byte[] { -1, 0, -2 },
				TestCluster.bytes(json));
		record.headers()
			.add("a", new byte[] { -1 })
			.add("__TypeId__", TestCluster.bytes("java.lang.Thread"))
			.add("a", null)
			.add("__value_schema_id", new byte[17]);
		this.kafka.send(List.of(record));
		KafkaSource.builder()
			.config(this.kafka.config())
			.topic(in)
			.groupId(this.group)
			.build()
			.linkTo(KafkaDestination.builder().config(this.kafka.config()).topic(out).build())
			.execute();
		ConsumerRecord<byte[], byte[]> copy = this.kafka.read(out).get(0);
		assertThat(copy.key()).containsExactly(-1, 0, -2);
		assertThat(TestCluster.text(copy.value())).isEqualTo(json);
		assertThat(copy.headers()).map((header) -> header.key() + Arrays.toString(header.value()))
			.containsExactly("a[-1]", "anull");
	}

	@Test
	void aCopyOfBytesKeepsTheHeadersThatDescribeThem() {
		String in = this.kafka.topic(1);
		String out = this.kafka.topic(1);
		ProducerRecord<byte[], byte[]> record = record(in, null, "{}");
		record.headers().add("__value_schema_id", new byte[17]);
		this.kafka.send(List.of(record));
		KafkaSource.builder(byte[].class)
			.config(this.kafka.config())
			.topic(in)
			.groupId(this.group)
			.build()
			.linkTo(KafkaDestination.builder(byte[].class).config(this.kafka.config()).topic(out).build())
			.execute();
		assertThat(this.kafka.read(out).get(0).headers().lastHeader("__value_schema_id").value()).hasSize(17);
	}

	@Test
	void aTombstoneTheTextNullAndAValueStayDistinct() {
		String in = this.kafka.topic(1);
		this.kafka.send(List.of(record(in, "a", "{\"n\":1}"), record(in, "b", null), record(in, "c", "null"),
				record(in, "d", "{\"n\":2}")));
		String typed = this.kafka.topic(1);
		RunResult result = source(in).build()
			.map((row) -> new Row(row.n() * 10))
			.linkTo(destination(typed).build())
			.execute();
		assertThat(this.kafka.values(typed)).containsExactly("{\"n\":10}", null, "{\"n\":20}");
		assertThat(result).extracting(RunResult::read, RunResult::written, RunResult::skipped)
			.containsExactly(4L, 3L, 1L);

		String dynamic = this.kafka.topic(1);
		KafkaSource.builder()
			.config(this.kafka.config())
			.topic(in)
			.groupId(this.group + "-dynamic")
			.build()
			.linkTo(KafkaDestination.builder().config(this.kafka.config()).topic(dynamic).build())
			.execute();
		assertThat(this.kafka.values(dynamic)).containsExactly("{\"n\":1}", null, "null", "{\"n\":2}");

		String rekeyed = this.kafka.topic(1);
		result = source(in).groupId(this.group + "-key")
			.build()
			.linkTo(destination(rekeyed).key(Row::n).build())
			.execute();
		assertThat(this.kafka.read(rekeyed)).map((record) -> TestCluster.text(record.key())).containsExactly("1", "2");
		assertThat(result.skipped()).isEqualTo(2);
	}

	@Test
	void nullRowsAreIgnored() {
		String out = this.kafka.topic(1);
		RunResult result = MemorySource.<Row>of(Arrays.asList(new Row(0), null, new Row(1)))
			.linkTo(destination(out).build())
			.execute();
		assertThat(this.kafka.values(out)).isEqualTo(Row.json(0, 2));
		assertThat(result.skipped()).isEqualTo(1);
	}

	@Test
	void serdeInstancesOutliveEachRunAndAreCalledByOneThreadAtATime() {
		String topic = this.kafka.topic(3);
		Pipes serde = new Pipes();
		Network write = MemorySource.of(Row.range(0, 3000)).linkTo(destination(topic).valueSerializer(serde).build());
		Network read = source(topic).valueDeserializer(serde).build().linkTo(this.memory);
		for (int run = 0; run < 2; run++) {
			write.execute();
			assertThat(read.execute().read()).isEqualTo(3000);
		}
		assertThat(this.kafka.values(topic)).contains("row|2999");
		assertThat(serde.closed).isFalse();
		assertThat(serde.mostAtOnce).hasValue(1);
	}

	@Test
	void theBuilderContextSetsSerdesThatCloseWithTheClient() {
		String topic = this.kafka.topic(1);
		Pipes writing = new Pipes();
		Pipes reading = new Pipes();
		MemorySource.of(Row.range(0, 2))
			.linkTo(destination(topic).builderContext((builder) -> builder.withValueSerializer(writing)).build())
			.execute();
		source(topic).builderContext((builder) -> builder.withValueDeserializer(reading))
			.build()
			.linkTo(this.memory)
			.execute();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 2));
		assertThat(List.of(writing.closed, reading.closed)).containsOnly(true);
	}

	@Test
	void anInheritedSerdeOfTheWrongTypeIsNotBlamedOnTheRecords() {
		String topic = topicOf(1, 3);
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(source(topic, "value.deserializer", StringDeserializer.class).build()
				.linkTo(this.memory)
				.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("value.deserializer");
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(source(topic).build()
				.linkTo(destination(this.kafka.topic(1), "value.serializer", StringSerializer.class).build())
				.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("value.serializer");
		assertThat(committed(topic)).isZero();
	}

	@ParameterizedTest
	@CsvSource({ "false,20000", "true,20000", "false,2000000", "true,2000000" })
	void aRowOverTheSizeLimitIsNamedAndNotPassed(boolean transactional, int size) {
		String in = topicOf(1, 100);
		String out = this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("max.message.bytes", "10000"));
		Network network = source(in).build()
			.map((row) -> (row.n() == 50) ? "x".repeat(size) : row.json())
			.linkTo(KafkaDestination.builder(String.class)
				.config(this.kafka.config())
				.topic(out)
				.transactional(transactional)
				.build());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContainingAll("topic " + in + ", partition 0, offset 50", "too large");
		assertThat(committed(in)).isEqualTo(transactional ? 0 : 50);
		if (transactional) {
			assertThat(this.kafka.values(out)).isEmpty();
		}
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(1);
		assertThat(Set.copyOf(this.kafka.values(out))).hasSize(99);
	}

	@Test
	void underCompressionTheBrokerDecidesWhatIsTooLarge() {
		String out = this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("max.message.bytes", "10000"));
		byte[] noise = new byte[20_000];
		new Random(1).nextBytes(noise);
		List<byte[]> rows = List.of(new byte[1], new byte[20_000], new byte[1], noise, new byte[1]);
		RunResult result = MemorySource.of(rows)
			.linkTo(KafkaDestination.builder(byte[].class)
				.config(this.kafka.config("compression.type", "gzip"))
				.topic(out)
				.build())
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(result.skipped()).isEqualTo(1);
		assertThat(this.kafka.read(out)).map((record) -> record.value().length).containsExactly(1, 20_000, 1, 1);
	}

	@Test
	void aKeylessRowForACompactedTopicIsOneBadRecord() {
		String out = this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("cleanup.policy", "compact"));
		RunResult result = source(topicOf(1, 10)).build()
			.linkTo(destination(out).key((row) -> (row.n() == 4) ? null : row.n()).build())
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(result).extracting(RunResult::written, RunResult::skipped).containsExactly(9L, 1L);
	}

	@Test
	void workersKeepEachKeysOrderThroughDelaysAndRetries() {
		String in = this.kafka.topic(3);
		String out = this.kafka.topic(3);
		this.kafka.send(Row.range(0, 2000).stream().map((row) -> record(in, "k" + row.n() % 20, row.json())).toList());
		Set<Integer> failedOnce = ConcurrentHashMap.newKeySet();
		source(in).build().map((row) -> {
			Waits.work(new Random(row.n()).nextInt(3));
			if (row.n() % 97 == 0 && failedOnce.add(row.n())) {
				throw new IllegalStateException();
			}
			return row;
		})
			.linkTo(destination(out).build())
			.workers(8)
			.onError(ErrorPolicy.fail().retry(1, Duration.ofMillis(20)))
			.execute();
		Map<String, List<String>> byKey = this.kafka.read(out)
			.stream()
			.collect(Collectors.groupingBy((record) -> TestCluster.text(record.key()),
					Collectors.mapping((record) -> TestCluster.text(record.value()), Collectors.toList())));
		for (int key = 0; key < 20; key++) {
			assertThat(byKey.get("k" + key)).isEqualTo(
					IntStream.iterate(key, (n) -> n < 2000, (n) -> n + 20).mapToObj((n) -> new Row(n).json()).toList());
		}
	}

	@Test
	void theCommitNeverPassesRecordsThatFailOnDifferentWorkers() {
		String in = this.kafka.topic(1);
		this.kafka.send(Row.range(0, 10).stream().map((row) -> record(in, "k" + row.n(), row.json())).toList());
		CountDownLatch othersDone = new CountDownLatch(8);
		Network network = source(in).build().map((row) -> {
			if (row.n() < 2) {
				Waits.blockOn(othersDone);
			}
			othersDone.countDown();
			return row;
		}).map(failingOn(0, 1)).linkTo(this.memory).workers(4);
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("offset 0")
			.withMessageNotContaining("card 4111");
		assertThat(committed(in)).isZero();
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(2);
		assertThat(committed(in)).isEqualTo(10);
	}

	static final class Pipes implements Serializer<Row>, Deserializer<Row> {

		private final AtomicInteger inside = new AtomicInteger();

		final AtomicInteger mostAtOnce = new AtomicInteger();

		volatile boolean closed;

		@Override
		public byte[] serialize(String topic, Row row) {
			return alone(() -> TestCluster.bytes("row|" + row.n()));
		}

		@Override
		public Row deserialize(String topic, byte[] data) {
			return alone(() -> new Row(Integer.parseInt(TestCluster.text(data).substring(4))));
		}

		private <T> T alone(Supplier<T> call) {
			this.mostAtOnce.accumulateAndGet(this.inside.incrementAndGet(), Math::max);
			T result = call.get();
			this.inside.decrementAndGet();
			return result;
		}

		@Override
		public void configure(Map<String, ?> settings, boolean isKey) {
		}

		@Override
		public void close() {
			this.closed = true;
		}

	}

	@Test
	void aCopyOfATombstoneKeepsItsHeaders() {
		String in = this.kafka.topic(1);
		String out = this.kafka.topic(1);
		ProducerRecord<byte[], byte[]> tombstone = record(in, "key", null);
		tombstone.headers().add("__TypeId__", TestCluster.bytes("order"));
		this.kafka.send(List.of(tombstone));
		KafkaSource.builder(byte[].class)
			.config(this.kafka.config())
			.topic(in)
			.groupId(this.group)
			.build()
			.linkTo(KafkaDestination.builder(byte[].class).config(this.kafka.config()).topic(out).build())
			.execute();
		assertThat(this.kafka.read(out).get(0).headers().lastHeader("__TypeId__").value()).asString()
			.isEqualTo("order");
	}

	@Test
	void laterSettingsAndTheGroupIdWinOverACustomizer() {
		String in = topicOf(1, 3);
		source(in)
			.builderContext(
					(builder) -> builder.withProperty("auto.offset.reset", "latest").withProperty("group.id", "other"))
			.config(Map.of("auto.offset.reset", "earliest"))
			.build()
			.linkTo(this.memory)
			.execute();
		assertThat(this.memory.rows()).hasSize(3);
		assertThat(committed(in)).isEqualTo(3);
	}

}
