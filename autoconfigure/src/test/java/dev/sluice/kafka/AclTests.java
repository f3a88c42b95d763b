package dev.sluice.kafka;

import java.util.List;
import java.util.Map;
import java.util.Set;

import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The rights that the documentation lists, against a real authorizer.
 */
class AclTests extends BrokerTests {

	private final TestCluster secured = TestCluster.other();

	private final String reader = TestCluster.newUser();

	private final String writer = TestCluster.newUser();

	private final String in = this.secured.topic(1);

	private final String out = this.secured.topic(1);

	private Network network(boolean transactional) {
		return source(this.in).config(TestCluster.otherLogin(this.reader, "secret"))
			.build()
			.map(failingOn(3))
			.linkTo(destination(this.out).config(TestCluster.otherLogin(this.writer, "secret"))
				.transactional(transactional)
				.build());
	}

	private void assertDenied(Network network, String... words) {
		assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(network::execute)
			.withMessageContainingAll(words);
	}

	@Test
	void aPlainRunNamesEachRightThatItLacks() {
		this.secured.write(this.in, Row.json(0, 5));
		Network network = network(false).onError(ErrorPolicy.deadLetter());
		assertDenied(network, this.in);
		this.secured.allow(this.reader, ResourceType.TOPIC, this.in, AclOperation.READ);
		assertDenied(network, this.group);
		this.secured.allow(this.reader, ResourceType.GROUP, this.group, AclOperation.READ);
		assertDenied(network, this.out);
		this.secured.allow(this.writer, ResourceType.TOPIC, this.out, AclOperation.WRITE);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute)
			.withMessageContainingAll("create topic " + this.in + "-dlt", "denied");
		this.secured.allow(this.reader, ResourceType.TOPIC, this.in + "-dlt", AclOperation.CREATE, AclOperation.WRITE);
		assertThat(network.execute().deadLettered()).isEqualTo(1);
		assertThat(Set.copyOf(this.secured.values(this.out))).hasSize(4);
	}

	@Test
	void aReplayThatCannotTellWhetherALaterRecordSupersedesALetterAsksForTheRight() {
		this.secured.send(List.of(record(this.in, "k", "{\"n\":3}"), record(this.in, "k", "{\"n\":4}")));
		this.secured.allow(this.reader, ResourceType.TOPIC, this.in, AclOperation.READ, AclOperation.WRITE,
				AclOperation.CREATE);
		this.secured.allow(this.reader, ResourceType.GROUP, this.group, AclOperation.READ);
		this.secured.allow(this.writer, ResourceType.TOPIC, this.out, AclOperation.WRITE);
		Network network = network(false).onError(ErrorPolicy.deadLetter());
		assertThat(network.dryRun().deadLettered()).isOne();
		network.execute();
		assertThatExceptionOfType(AccessDeniedException.class).isThrownBy(network::replay)
			.withMessageContainingAll("DescribeConfigs", this.in);
		assertThat(network.deadLetters()).hasSize(1);
		this.secured.allow(this.reader, ResourceType.TOPIC, this.in, AclOperation.DESCRIBE_CONFIGS);
		assertThat(network.replay().read()).isOne();
	}

	@Test
	void aTransactionalRunNamesEachRightThatItLacksAndNeedsNoneOnThePositionsTopic() {
		this.secured.write(this.in, Row.json(0, 5));
		this.secured.topic(this.in + "-dlt", 1, Map.of());
		this.secured.allow(this.reader, ResourceType.TOPIC, this.in, AclOperation.READ);
		this.secured.allow(this.reader, ResourceType.GROUP, this.group, AclOperation.READ);
		this.secured.allow(this.writer, ResourceType.TOPIC, this.out, AclOperation.WRITE);
		Network network = network(true).onError(ErrorPolicy.skip());
		assertDenied(network, "ransactional");
		this.secured.allow(this.writer, ResourceType.TRANSACTIONAL_ID, "sluice-", AclOperation.WRITE);
		assertDenied(network, "destination's login", this.group);
		this.secured.allow(this.writer, ResourceType.GROUP, this.group, AclOperation.READ);
		assertDenied(network, "destination's login", this.in);
		this.secured.allow(this.writer, ResourceType.TOPIC, this.in, AclOperation.READ);
		Network withLetters = network.onError(ErrorPolicy.deadLetter());
		assertThatExceptionOfType(SluiceException.class).isThrownBy(withLetters::execute)
			.withMessageContainingAll(this.in + "-dlt", "denied");
		this.secured.allow(this.writer, ResourceType.TOPIC, this.in + "-dlt", AclOperation.WRITE);
		// It may now see the positions topic, but still not write to it.
		this.secured.allow(this.writer, ResourceType.TOPIC, "sluice-positions", AclOperation.READ);
		assertThat(withLetters.execute()).extracting(RunResult::written, RunResult::delivery)
			.containsExactly(4L, Delivery.EXACTLY_ONCE);
		assertThat(this.secured.values(this.out)).hasSize(4);
	}

}
