package dev.sluice.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.login.AppConfigurationEntry;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Threads;
import dev.sluice.testing.Waits;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ConnectionTests extends BrokerTests {

	@Test
	void aMisspeltTopicIsNamed() {
		assertThatExceptionOfType(MissingTopicException.class)
			.isThrownBy(source("no-such-topic").build().linkTo(this.memory)::execute)
			.withMessageContaining("no-such-topic");
		assertThatExceptionOfType(MissingTopicException.class)
			.isThrownBy(MemorySource.of(Row.range(0, 1))
				.linkTo(destination("no-such-topic").timeout(SHORT_TIMEOUT).build())::execute)
			.withMessageContaining("no-such-topic");
	}

	@Test
	void aWrongPasswordIsARefusedLoginThatDoesNotShowIt() {
		Map<String, Object> login = TestCluster.otherLogin("hunter2");
		for (Network network : List.of(source("any").config(login).build().linkTo(this.memory),
				MemorySource.of(Row.range(0, 1)).linkTo(destination("any").config(login).build()))) {
			assertThatExceptionOfType(LoginRefusedException.class).isThrownBy(network::execute)
				.withMessageNotContaining("hunter2");
		}
	}

	@Test
	void aSaslHandlerInTheBuilderContextServesEveryClientOfTheRun() {
		TestCluster other = TestCluster.other();
		String in = other.topic(1);
		String out = other.topic(1);
		other.write(in, Row.json(0, 2));
		Map<String, Object> login = TestCluster.otherLogin("wrong");
		RunResult result = source(in).config(login)
			.builderContext((builder) -> builder.withSaslClientCallbackHandler(new RightPassword()))
			.build()
			.map(failingOn(1))
			.linkTo(destination(out).config(login)
				.builderContext((builder) -> builder.withSaslClientCallbackHandler(new RightPassword()))
				.build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(result).extracting(RunResult::written, RunResult::deadLettered).containsExactly(1L, 1L);
	}

	@Test
	void anUnreachableBrokerFailsRunsAndStartingStreams() {
		String address = "127.0.0.1:" + ChildJvm.freePort();
		Network network = source("any", "bootstrap.servers", address).timeout(Duration.ofSeconds(1))
			.build()
			.linkTo(this.memory);
		assertThatExceptionOfType(BrokerUnreachableException.class).isThrownBy(network::execute)
			.withMessageContaining(address);
		assertThatExceptionOfType(BrokerUnreachableException.class).isThrownBy(network.start()::await);
		assertThatExceptionOfType(BrokerUnreachableException.class).isThrownBy(MemorySource.of(Row.range(0, 1))
			.linkTo(destination("any", "bootstrap.servers", address).timeout(Duration.ofSeconds(1)).build())::execute);
	}

	@Test
	void aStreamThatIsStillConnectingStopsWithoutAFailure() {
		Run run = source("any", "bootstrap.servers", "127.0.0.1:" + ChildJvm.freePort()).timeout(Duration.ofHours(1))
			.build()
			.linkTo(this.memory)
			.shutdownTimeout(Duration.ofHours(1))
			.start();
		Waits.work(300);
		run.close();
		assertThat(run.status().state()).isEqualTo(RunStatus.State.COMPLETED);
	}

	@Test
	void aStreamCanBeClosedAtAnyMomentOfItsStart() {
		Network network = source(topicOf(1, 3)).name(this.group)
			.build()
			.linkTo(destination(this.kafka.topic(1), "client.id", this.group).transactional(true).build());
		for (int millis = 0; millis < 150; millis += 10) {
			Run run = network.start();
			Waits.work(millis);
			run.close();
			assertThat(run.status().state()).isEqualTo(RunStatus.State.COMPLETED);
		}
		eventually().until(() -> Threads.names().noneMatch((name) -> name.contains(this.group)));
	}

	@Test
	void aPinnedClusterIsCheckedBeforeAnythingIsReadOrWritten() {
		String in = topicOf(1, 3);
		String out = this.kafka.topic(1);
		for (Network network : List.of(source(in).clusterId("other").build().linkTo(destination(out).build()),
				source(in).build().linkTo(destination(out).clusterId("other").build()))) {
			assertThatExceptionOfType(WrongClusterException.class).isThrownBy(network::execute)
				.withMessageContainingAll(this.kafka.id(), "other");
		}
		assertThat(source(in).clusterId(this.kafka.id())
			.build()
			.linkTo(destination(out).clusterId(this.kafka.id()).build())
			.execute()
			.written()).isEqualTo(3);
		assertThat(this.kafka.values(out)).hasSize(3);
	}

	/** One broker of its own serves all that the shared one cannot. */
	@Test
	void aBrokerWithOtherSettingsThatStopsMidRun() {
		try (TestCluster own = TestCluster.start(Map.of("auto.create.topics.enable", "true",
				"transaction.max.timeout.ms", "120000", "group.initial.rebalance.delay.ms", "3000"))) {
			assertThatExceptionOfType(MissingTopicException.class)
				.isThrownBy(source("typo").config(own.config()).build().linkTo(this.memory)::execute);
			String topic = own.topic(1);
			MemorySource.of(Row.range(0, 3000))
				.linkTo(destination(topic).config(own.config()).transactional(true).build())
				.execute();
			assertThat(own.values(topic)).hasSize(3000);
			assertThat(TestCluster.get(own.admin().listTopics().names())).containsExactly(topic);

			KafkaSource.Builder<Row> source = source(topic).config(own.config());
			assertThat(source.build()
				.toBuilder()
				.config(Map.of("group.protocol", "classic"))
				.limit(1000)
				.build()
				.linkTo(this.memory)
				.execute()
				.read()).isEqualTo(1000);

			Network killing = source.timeout(SHORT_TIMEOUT).build().map((row) -> {
				own.brokers().get(0).kill();
				return row;
			}).linkTo(this.memory);
			assertThatExceptionOfType(BrokerLostException.class).isThrownBy(killing::execute)
				.withMessageContaining("stopped answering");
		}
	}

	private static final class RightPassword implements AuthenticateCallbackHandler {

		private volatile boolean closed;

		@Override
		public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> entries) {
		}

		@Override
		public void handle(Callback[] callbacks) {
			for (Callback callback : callbacks) {
				if (callback instanceof NameCallback name) {
					name.setName("app");
				}
				else if (callback instanceof PasswordCallback password && !this.closed) {
					password.setPassword("secret".toCharArray());
				}
			}
		}

		@Override
		public void close() {
			this.closed = true;
		}

	}

}
