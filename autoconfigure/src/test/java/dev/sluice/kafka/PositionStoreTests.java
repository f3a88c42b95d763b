package dev.sluice.kafka;

import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.testing.NumberSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Sources that are not Kafka, whose positions a transaction keeps in the positions topic.
 */
class PositionStoreTests extends BrokerTests {

	private static final String POSITIONS = "sluice-positions";

	private final NumberSource numbers = new NumberSource("numbers", this.group, 1, 5);

	private final String out = this.kafka.topic(1);

	private Network network(Source<Row> source, Object... settings) {
		return source.linkTo(destination(this.out, settings).transactional(true).build());
	}

	private ProducerRecord<byte[], byte[]> position(String group, String value) {
		return new ProducerRecord<>(POSITIONS, 0, TestCluster.bytes("[\"" + group + "\",\"numbers\",\"0\"]"),
				TestCluster.bytes(value));
	}

	@Test
	void eachRunGoesOnWhereTheLastOneEndedAndATombstoneStartsAfresh() {
		assertThat(network(this.numbers).execute().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		this.numbers.growTo(8);
		assertThat(network(this.numbers).execute().written()).isEqualTo(3);
		assertThat(this.kafka.values(this.out)).isEqualTo(Row.json(0, 8));
		this.kafka.send(List.of(position(this.group, null)));
		assertThat(network(this.numbers).execute().written()).isEqualTo(8);
	}

	@Test
	void aPositionOfVersion1IsReadAndTextThatIsNoneIsRefused() {
		network(this.numbers).execute();
		this.kafka.send(List.of(position(this.group,
				"""
						{"version":1,"position":"{\\"kind\\":\\"numbers\\",\\"version\\":1,\\"fields\\":{\\"next\\":\\"3\\"}}"}""")));
		assertThat(network(this.numbers).execute().written()).isEqualTo(2);
		for (String text : List.of("7@n5l4V1x0Rk2mYq7cB8dJ3w", "{}", "null")) {
			this.kafka.send(List.of(position(this.group, "{\"version\":1,\"position\":\"" + text + "\"}")));
			assertThatExceptionOfType(SluiceException.class).isThrownBy(network(this.numbers)::execute)
				.withMessageContainingAll(this.group, POSITIONS, "another kind of source");
		}
	}

	@Test
	void aNewerRunFencesAStreamUnderAnyNameAndTheStreamDoesNotComeBack() {
		try (Run older = network(this.numbers).named("older").start()) {
			eventually().until(() -> this.kafka.values(this.out).size() == 5);
			assertThat(network(this.numbers).named("newer").execute().written()).isZero();
			this.numbers.growTo(8);
			assertThatExceptionOfType(TransactionFencedException.class).isThrownBy(older::await)
				.withMessageContaining("a newer run of this source");
		}
		network(this.numbers).execute();
		assertThat(this.kafka.values(this.out)).isEqualTo(Row.json(0, 8));
	}

	@Test
	void twoSourcesOfOneGroupLeaveEachOtherAlone() {
		try (Run stream = network(this.numbers).start()) {
			eventually().until(() -> this.kafka.values(this.out).size() == 5);
			assertThat(network(new NumberSource("others", this.group, 2, 5)).execute().written()).isEqualTo(10);
			this.numbers.growTo(8);
			eventually().until(() -> this.kafka.values(this.out).size() == 18);
			assertThat(stream.status().failure()).isNull();
		}
	}

	@Test
	void aTransactionalIdOfTheUsersIsRefusedBeforeAnythingIsRead() {
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(network(this.numbers, "transactional.id", this.group)::execute)
			.withMessageContainingAll("nothing was read", "transactionalIdPrefix");
		assertThat(this.kafka.values(this.out)).isEmpty();
	}

	@Test
	void aLoginWithoutRightsToThePositionsTopicIsRefused() {
		TestCluster secured = TestCluster.other();
		String user = TestCluster.newUser();
		String topic = secured.topic(1);
		secured.allow(user, ResourceType.TOPIC, topic, AclOperation.WRITE);
		secured.allow(user, ResourceType.TRANSACTIONAL_ID, "sluice-", AclOperation.WRITE);
		Network network = this.numbers
			.linkTo(destination(topic).config(TestCluster.otherLogin(user, "secret")).transactional(true).build());
		assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(network::execute)
			.withMessageContainingAll(POSITIONS, "nothing was read", "Read and Write");
		secured.allow(user, ResourceType.TOPIC, POSITIONS, AclOperation.READ, AclOperation.WRITE, AclOperation.CREATE);
		network.execute();
		network.execute();
		assertThat(secured.values(topic)).isEqualTo(Row.json(0, 5));
	}

	// This holds up and changes the positions topic, so it needs a broker of its own.
	@Test
	void anotherGroupsOpenTransactionNeverGivesAStalePositionNorDoesATopicThatExpires() {
		try (TestCluster own = TestCluster.start(Map.of());
				KafkaProducer<byte[], byte[]> other = own.producer("transactional.id", "other")) {
			String topic = own.topic(1);
			KafkaDestination.Builder<Row> destination = destination(topic).config(own.config()).transactional(true);
			Network network = this.numbers.linkTo(destination.build());
			network.execute();
			other.initTransactions();
			other.beginTransaction();
			TestCluster.get(other.send(position("other", "{}")));
			this.numbers.growTo(8);
			assertThat(network.execute().written()).isEqualTo(3);
			assertThatExceptionOfType(ConnectionLostException.class)
				.isThrownBy(this.numbers.linkTo(destination.timeout(SHORT_TIMEOUT).build())::execute)
				.withMessageContaining("an open transaction holds it up");
			other.abortTransaction();
			assertThat(network.execute().written()).isZero();
			assertThat(own.values(topic)).isEqualTo(Row.json(0, 8));
			own.deleteTopic(POSITIONS);
			own.topic(POSITIONS, 1, Map.of("cleanup.policy", "delete"));
			assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute)
				.withMessageContaining("cleanup.policy");
		}
	}

}
