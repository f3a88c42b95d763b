package dev.sluice.kafka;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.RunResult;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Records that the broker refuses together with their batch.
 */
class RefusedRecordTests extends BrokerTests {

	private static final long HOUR = Duration.ofHours(1).toMillis();

	/** Makes the rows fill several batches. */
	private static final String PADDING = " ".repeat(2000);

	private static final int ROWS = 600;

	private final TestCluster secured = TestCluster.other();

	private final String in = this.secured.topic(this.group + "-in", 1,
			Map.of("message.timestamp.after.max.ms", String.valueOf(9 * HOUR)));

	private final String out = this.group + "-out";

	private final AtomicInteger passes = new AtomicInteger();

	/** A rule of the output topic, and how a record breaks it. */
	enum Rule {

		KEY(Map.of("cleanup.policy", "compact")), AHEAD(Map.of()),
		BEHIND(Map.of("message.timestamp.before.max.ms", String.valueOf(HOUR))),
		SIZE(Map.of("max.message.bytes", "300000"));

		@SuppressWarnings("ImmutableEnumChecker")
		final Map<String, String> settings;

		Rule(Map<String, String> settings) {
			this.settings = settings;
		}

	}

	static Stream<Arguments> cases() {
		return Stream.of(Rule.values())
			.flatMap((rule) -> Stream.of(false, true)
				.flatMap((transactional) -> Stream.of(false, true)
					.map((visible) -> Arguments.of(rule, transactional, visible))));
	}

	@ParameterizedTest
	@MethodSource("cases")
	void refusedRecordsBecomeDeadLettersAndTheOthersKeepTheirOrder(Rule rule, boolean transactional,
			boolean settingsVisible) {
		Set<Integer> bad = Set.of(1, 50, 51, 300, 450, 599);
		this.secured.topic(this.out, 1, rule.settings);
		fill(rule, bad);
		RunResult result = network(output(settingsVisible).transactional(transactional))
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(numbers(this.out))
			.isEqualTo(IntStream.range(0, ROWS).filter((n) -> !bad.contains(n)).boxed().toList());
		assertThat(numbers(this.in + "-dlt")).containsExactlyInAnyOrderElementsOf(bad);
		assertThat(result).extracting(RunResult::written, RunResult::deadLettered).containsExactly(594L, 6L);
		assertThat(this.passes).hasValueLessThanOrEqualTo((transactional && !settingsVisible) ? 2 : 1);
	}

	@ParameterizedTest
	@CsvSource({ "KEY,false,0", "BEHIND,false,0", "BEHIND,false,1", "AHEAD,false,40", "SIZE,false,40", "BEHIND,true,40",
			"KEY,true,0" })
	void underFailTheErrorNamesTheRecordAndNoLaterOneIsWritten(Rule rule, boolean transactional, int bad) {
		this.secured.topic(this.out, 1, rule.settings);
		fill(rule, Set.of(bad));
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(network(output(false).transactional(transactional))::execute)
			.withMessageContaining("partition 0, offset " + bad + ":");
		assertThat(numbers(this.out)).isEqualTo(IntStream.range(0, transactional ? 0 : bad).boxed().toList());
	}

	@Test
	void everyKeyKeepsItsOrderOverSeveralPartitions() {
		this.secured.topic(this.out, 4, Rule.BEHIND.settings);
		fill(Rule.BEHIND, Set.of(333));
		network(output(false)).onError(ErrorPolicy.skip()).execute();
		Map<Integer, List<Integer>> byPartition = this.secured.read(this.out)
			.stream()
			.collect(Collectors.groupingBy(ConsumerRecord::partition,
					Collectors.mapping(RefusedRecordTests::numberOf, Collectors.toList())));
		assertThat(byPartition.values()).allSatisfy((numbers) -> assertThat(numbers).isSorted());
		assertThat(numbers(this.out)).doesNotContain(333).hasSize(ROWS - 1).doesNotHaveDuplicates();
	}

	@ParameterizedTest
	@CsvSource({ "KEY,false,true", "KEY,false,false", "BEHIND,false,true", "SIZE,false,true", "KEY,true,true",
			"SIZE,true,true" })
	void aRuleThatAppearsDuringARunIsLearntFromTheFirstRefusedBatch(Rule rule, boolean transactional, boolean skip) {
		this.secured.topic(this.out, 1, Map.of());
		fill(rule, Set.of(200, 201, 450));
		AtomicBoolean changed = new AtomicBoolean();
		Network network = input().map((row) -> {
			if (row.startsWith("10 ") && changed.compareAndSet(false, true)) {
				eventually().until(() -> this.secured.endOffsets(this.out).containsValue(10L));
				impose(rule);
			}
			return row;
		}).linkTo(output(true).transactional(transactional).build());
		if (skip) {
			assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(3);
		}
		else {
			assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
				.withMessageContaining("offset 200:");
		}
		assertThat(numbers(this.out)).isEqualTo(
				IntStream.range(0, skip ? ROWS : 200).filter((n) -> n != 200 && n != 201 && n != 450).boxed().toList());
	}

	private void impose(Rule rule) {
		ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, this.out);
		Map.Entry<String, String> setting = rule.settings.entrySet().iterator().next();
		TestCluster.get(this.secured.admin()
			.incrementalAlterConfigs(Map.of(topic,
					List.of(new AlterConfigOp(new ConfigEntry(setting.getKey(), setting.getValue()),
							AlterConfigOp.OpType.SET))))
			.all());
		// The broker shows a setting a moment before its log applies it.
		eventually().during(Duration.ofSeconds(1))
			.until(() -> TestCluster.get(this.secured.admin().describeConfigs(List.of(topic)).all())
				.get(topic)
				.get(setting.getKey())
				.value()
				.equals(setting.getValue()));
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aRuleThatAppearsBetweenTwoShortRunsIsLearnt(boolean transactional) {
		this.secured.topic(this.out, 1, Map.of());
		Network network = network(output(true).transactional(transactional)).onError(ErrorPolicy.skip());
		this.secured.send(List.of(record(this.in, "k", "-1")));
		network.execute();
		impose(Rule.KEY);
		this.secured.send(List.of(record(this.in, "k", "0"), record(this.in, null, "1"), record(this.in, "k", "2"),
				record(this.in, null, "3")));
		assertThat(network.execute().skipped()).isEqualTo(2);
		assertThat(numbers(this.out)).containsExactly(-1, 0, 2);
	}

	@Test
	void compressedRowsThatOnlyTheBrokerFindsTooLargeCostATransactionOneMorePass() {
		this.secured.topic(this.out, 1, Rule.SIZE.settings);
		fill(Rule.SIZE, Set.of(7, 107, 207));
		this.secured.send(List.of(record(this.in, "k", ROWS + " ".repeat(400_000))));
		network(output(true).config(Map.of("compression.type", "gzip")).transactional(true))
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(numbers(this.out))
			.isEqualTo(IntStream.rangeClosed(0, ROWS).filter((n) -> n != 7 && n != 107 && n != 207).boxed().toList());
		assertThat(numbers(this.in + "-dlt")).containsExactly(7, 107, 207);
		assertThat(this.passes).hasValue(2);
	}

	@Test
	void aRunThatRedoesItsTransactionKeepsItsEnd() {
		this.secured.topic(this.out, 1, Rule.BEHIND.settings);
		fill(Rule.BEHIND, Set.of(7));
		AtomicBoolean added = new AtomicBoolean();
		RunResult result = input().map((row) -> {
			if (added.compareAndSet(false, true)) {
				this.secured.send(List.of(record(this.in, "k", "1000")));
			}
			return row;
		}).linkTo(output(false).transactional(true).build()).onError(ErrorPolicy.skip()).execute();
		assertThat(result).extracting(RunResult::written, RunResult::remaining).containsExactly(ROWS - 1L, 1L);
	}

	@Test
	void aTopicThatRefusesEveryRowIsAnOutage() {
		this.secured.topic(this.out, 1, Rule.KEY.settings);
		fill(Rule.KEY, IntStream.range(0, ROWS).boxed().collect(Collectors.toSet()));
		assertThatExceptionOfType(OutageException.class).isThrownBy(
				network(output(false)).onError(ErrorPolicy.skip()).outageTimeout(Duration.ofMillis(300))::execute);
		assertThat(this.secured.committed(this.group).values()).allMatch((offset) -> offset == 0);
	}

	private void fill(Rule rule, Set<Integer> bad) {
		long now = System.currentTimeMillis();
		byte[] noise = new byte[400_000];
		new Random(1).nextBytes(noise);
		this.secured.send(IntStream.range(0, ROWS).mapToObj((n) -> {
			Rule broken = bad.contains(n) ? rule : null;
			long timestamp = now
					+ ((broken == Rule.AHEAD) ? 2 * HOUR + n : (broken == Rule.BEHIND) ? -2 * HOUR - n : 0);
			String value = n + ((broken == Rule.SIZE) ? " " + Base64.getEncoder().encodeToString(noise) : PADDING);
			return new ProducerRecord<>(this.in, 0, timestamp, TestCluster.bytes((broken == Rule.KEY) ? null : "k" + n),
					TestCluster.bytes(value));
		}).toList());
	}

	private KafkaSource<String> input() {
		return KafkaSource.builder(String.class)
			.config(this.secured.config())
			.topic(this.in)
			.groupId(this.group)
			.build();
	}

	private KafkaDestination.Builder<String> output(boolean settingsVisible) {
		String user = settingsVisible ? "app" : BlindWriter.USER;
		return KafkaDestination.builder(String.class)
			.config(TestCluster.otherLogin(user, "secret"))
			.topic(this.out)
			.keepTimestamps(true);
	}

	private Network network(KafkaDestination.Builder<String> destination) {
		return input().map((row) -> {
			if (row.startsWith("0 ")) {
				this.passes.incrementAndGet();
			}
			return row;
		}).linkTo(destination.build());
	}

	private List<Integer> numbers(String topic) {
		return this.secured.read(topic).stream().map(RefusedRecordTests::numberOf).toList();
	}

	private static int numberOf(ConsumerRecord<byte[], byte[]> record) {
		return Integer.parseInt(TestCluster.text(record.value()).split(" ", 2)[0]);
	}

	/** A login that may write in transactions, but may not see a topic's settings. */
	private static final class BlindWriter {

		static final String USER = TestCluster.newUser();

		static {
			TestCluster.other().allow(USER, ResourceType.TOPIC, "t-", AclOperation.READ, AclOperation.WRITE);
			TestCluster.other().allow(USER, ResourceType.GROUP, "t-", AclOperation.READ);
			TestCluster.other().allow(USER, ResourceType.TRANSACTIONAL_ID, "sluice-", AclOperation.WRITE);
		}

	}

}
