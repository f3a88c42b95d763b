package dev.sluice.jdbc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A refused commit is traced to its records.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
class DeferredConstraintTests extends DatabaseTests {

	private static final String INSERT = "insert into node (id, parent) values (:id, :parent)";

	DeferredConstraintTests() {
		super(TestDatabase.postgres());
		execute("create table node (id integer primary key, place serial,"
				+ " parent integer references node deferrable initially deferred)");
	}

	private List<Integer> stored() {
		return numbers("select id from node order by place");
	}

	private static List<Node> nodes(int count, IntUnaryOperator parent) {
		return IntStream.range(0, count).mapToObj((id) -> new Node(id, parent.applyAsInt(id))).toList();
	}

	@Test
	void anyNumberOfBadRowsCostsTwoMorePassesAndTheOthersKeepTheirOrder() {
		AtomicInteger passes = new AtomicInteger();
		Network network = MemorySource.of(nodes(300, (id) -> (id % 30 == 7) ? -id : 0)).map((node) -> {
			passes.addAndGet((node.id() == 299) ? 1 : 0);
			return node;
		}).linkTo(this.<Node>builder().sql(INSERT).build());
		assertThat(failure(BadRecordException.class, network::execute)).hasMessageContainingAll("row 8 ",
				"a missing foreign key", "node_parent_fkey");
		assertThat(stored()).isEmpty();
		passes.set(0);
		RunResult result = keepingBadRecords(network).execute();
		assertThat(result).extracting(RunResult::read, RunResult::written, RunResult::deadLettered)
			.containsExactly(300L, 290L, 10L);
		assertThat(stored()).isEqualTo(range(300).stream().filter((id) -> id % 30 != 7).toList());
		assertThat(passes).hasValue(3);
	}

	/**
	 * The parents are random, so there are late parents, cycles and chains of orphans.
	 */
	@ParameterizedTest
	@ValueSource(longs = { 1, 2, 3, 4 })
	void exactlyTheRowsThatDescendFromAMissingParentAreBad(long seed) {
		SplittableRandom random = new SplittableRandom(seed);
		List<Node> nodes = nodes(40, (id) -> (id % 13 == 5) ? -id : random.nextInt(40));
		List<Integer> orphans = range(40).stream()
			.filter((id) -> Stream.iterate(id, (next) -> (next < 0) ? next : nodes.get(next).parent())
				.limit(42)
				.anyMatch((ancestor) -> ancestor < 0))
			.toList();
		into(INSERT, nodes).onError(ErrorPolicy.deadLetter(this.letters).maxBadInARow(100)).execute();
		assertThat(badRows()).isEqualTo(orphans);
		assertThat(stored()).isEqualTo(range(40, orphans.toArray(Integer[]::new)));
	}

	@Test
	void aRowThatIsRefusedAtOnceIsOneDeadLetterBesideOneThatIsRefusedAtCommit() {
		keepingBadRecords(into(INSERT, List.of(new Node(0, 0), new Node(0, 0), new Node(2, -1), new Node(3, 0))))
			.execute();
		assertThat(badRows()).containsExactly(1, 2);
		assertThat(stored()).containsExactly(0, 3);
	}

	@ParameterizedTest
	@ValueSource(strings = { "'unbalanced'", "'booking % (%) is unbalanced', new.booking, new.memo",
			"'unbalanced' using errcode = '42501'" })
	void theRowsOfBalancedBookingsAreNotBlamedWithThoseOfUnbalancedOnes(String error) {
		execute("create table entry (booking integer, amount integer, memo text default '" + SECRET
				+ "', place serial)");
		function("balanced", "if (select sum(amount) from entry where booking = new.booking) <> 0 then raise " + error
				+ "; end if;");
		execute("create constraint trigger balanced after insert on entry initially deferred for each row"
				+ " execute function balanced()");
		List<Map<String, Integer>> entries = IntStream.range(0, 60)
			.mapToObj((n) -> Map.of("booking", n / 3, "amount", (n % 3 != 0) ? 1 : ((n == 12 || n == 45) ? -3 : -2)))
			.toList();
		keepingBadRecords(into("insert into entry (booking, amount) values (:booking, :amount)", entries)).execute();
		assertThat(badRows()).containsExactly(12, 13, 14, 45, 46, 47);
		assertThat(numbers("select booking from entry order by place")).hasSize(54).isSorted();
	}

	@Test
	void ofTwoRowsWithOneDeferredKeyTheLaterIsBad() {
		execute("create table seat (n integer, t text unique deferrable initially deferred)");
		List<Map<String, Object>> rows = new ArrayList<>(rows(200));
		rows.set(150, Map.of("n", 150, "t", SECRET + 3));
		keepingBadRecords(into(builder().sql("insert into seat values (:n, :t)").batchSize(160), rows)).execute();
		assertThat(badRows()).containsExactly(150);
		assertThat(numbers("select n from seat order by n")).isEqualTo(range(200, 150));
	}

	@ParameterizedTest
	@ValueSource(strings = { "raise serialization_failure", "perform pg_terminate_backend(pg_backend_pid())" })
	void aRowThatAloneMakesTheCommitLookLikeAnOutageIsOneBadRecord(String statement) {
		function("picky", "if new.id = 2 then " + statement + "; end if;");
		execute("create constraint trigger picky after insert on node initially deferred for each row"
				+ " execute function picky()");
		keepingBadRecords(into(INSERT, nodes(5, (id) -> id)).outageTimeout(Duration.ofMillis(1))).execute();
		assertThat(badRows()).containsExactly(2);
		assertThat(stored()).isEqualTo(range(5, 2));
	}

	@Test
	void aDeferredTriggerThatIsBrokenForEveryRowFailsTheRun() {
		function("audit", "insert into nowhere values (1);");
		execute("create constraint trigger audit after insert on node initially deferred for each row"
				+ " execute function audit()");
		assertThat(failure(SluiceException.class, keepingBadRecords(into(INSERT, nodes(5, (id) -> 0)))::execute))
			.hasMessageContaining("42P01");
		assertThat(badRows()).isEmpty();
	}

	@Test
	void aStreamSetsTheRecordAsideOnceAndGoesOn() {
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(1);
		String group = TestCluster.uniqueName();
		kafka.write(topic, Row.json(0, 1200));
		Network network = KafkaSource.builder(Row.class)
			.config(kafka.config())
			.topic(topic)
			.groupId(group)
			.build()
			.map((row) -> new Node(row.n(), (row.n() == 700) ? -1 : 0))
			.linkTo(this.<Node>builder().sql(INSERT).build())
			.onError(ErrorPolicy.deadLetter());
		try (Run run = network.start()) {
			eventually().until(() -> run.status().state().hasEnded() || kafka.lag(group, topic) == 0);
		}
		assertThat(stored()).isEqualTo(range(1200, 700));
		assertThat(kafka.values(topic + "-dlt")).isEqualTo(Row.json(700, 701));
	}

	record Node(int id, int parent) {
	}

}
