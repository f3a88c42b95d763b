package dev.sluice.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.kafka.support.serializer.DelegatingByTopicDeserializer;
import org.springframework.kafka.support.serializer.DelegatingByTopicSerializer;
import org.springframework.kafka.support.serializer.DelegatingByTypeSerializer;
import org.springframework.kafka.support.serializer.DelegatingDeserializer;
import org.springframework.kafka.support.serializer.DelegatingSerializer;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;

import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ClusterIds;
import dev.sluice.testing.TestCluster;

import static dev.sluice.client.Clients.nowhere;
import static dev.sluice.client.Clients.read;
import static dev.sluice.client.Clients.send;
import static dev.sluice.client.Clients.textConsumer;
import static dev.sluice.client.Clients.textProducer;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class ClusterIdTests {

	private static final Duration LONG = Duration.ofMinutes(1);

	private final TestCluster kafka = TestCluster.shared();

	private final ClusterTagSerde serde = new ClusterTagSerde();

	@Test
	void anIdleClientOfAnyKindResolvesTheId() {
		List<Supplier<AutoCloseable>> clients = List.of(
				() -> textProducer(this.kafka.config()).withValueSerializer(this.serde).build(),
				() -> textConsumer(this.kafka.config("group.protocol", "classic")).withKeyDeserializer(this.serde)
					.build(),
				() -> textConsumer(this.kafka.config("group.protocol", "consumer")).withKeyDeserializer(this.serde)
					.build());
		assertThat(clients).allSatisfy((kind) -> {
			AutoCloseable client = kind.get();
			assertThat(this.serde.resolver.resolve()).succeedsWithin(LONG).isEqualTo(this.kafka.id());
			client.close();
			assertThatIllegalStateException().isThrownBy(this.serde.resolver::resolve).withMessageContaining("closed");
		});
	}

	@Test
	void nothingIsFetchedUntilTheIdIsAskedForAndThenOnceForAllCallers() throws IOException {
		try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
			KafkaConsumer<String, String> consumer = textConsumer(
					Map.of("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort(), "group.protocol", "classic"))
				.withValueDeserializer(this.serde)
				.build();
			silent.setSoTimeout(300);
			assertThatThrownBy(silent::accept).isInstanceOf(SocketTimeoutException.class);
			CompletableFuture<String> cancelled = this.serde.resolver.resolve();
			CompletableFuture<String> waiting = this.serde.resolver.resolve();
			cancelled.cancel(true);
			silent.setSoTimeout(60_000);
			AutoCloseable only = silent.accept();
			silent.setSoTimeout(300);
			assertThatThrownBy(silent::accept).isInstanceOf(SocketTimeoutException.class);
			assertThat(waiting).isNotDone();
			consumer.close();
			assertThat(waiting).failsWithin(LONG).withThrowableThat().withCauseInstanceOf(IllegalStateException.class);
			assertThat(only).satisfies(AutoCloseable::close);
		}
	}

	@Test
	void withoutABrokerTheIdIsNullAfterTheClientsTimeoutAndALaterCallTriesAgain() {
		KafkaProducer<String, String> producer = textProducer(nowhere()).withProperty("max.block.ms", 1000)
			.withValueSerializer(this.serde)
			.build();
		assertThat(this.serde.resolver.resolve()).succeedsWithin(Duration.ofSeconds(20)).isNull();
		assertThat(this.serde.resolver.resolve()).isNotDone().succeedsWithin(Duration.ofSeconds(20)).isNull();
		producer.close();
	}

	@Test
	void aSlowCallerDoesNotHoldUpTheClient() throws Exception {
		String topic = this.kafka.topic(1);
		CountDownLatch sent = new CountDownLatch(1);
		List<CompletableFuture<?>> callers = new ArrayList<>();
		ClusterTagSerde eager = new ClusterTagSerde() {
			@Override
			public void setClusterIdResolver(ClusterIdResolver resolver) {
				super.setClusterIdResolver(resolver);
				callers
					.add(resolver.resolve().thenRun(() -> eventually().atMost(LONG).until(() -> sent.getCount() == 0)));
			}
		};
		try (KafkaProducer<String, String> producer = textProducer(this.kafka.config()).withValueSerializer(eager)
			.build()) {
			send(producer, topic, "v");
			sent.countDown();
			callers.get(0).get();
		}
		assertThat(this.kafka.values(topic)).containsExactly("v@" + this.kafka.id());
	}

	@Test
	void serdesFromAFactoryOrAClassNameEachGetTheirOwnCluster() {
		for (TestCluster cluster : List.of(this.kafka, TestCluster.other())) {
			String topic = cluster.topic(1);
			try (KafkaProducer<String, String> producer = textProducer(cluster.config())
				.withValueSerializerFactory(ClusterTagSerde::new)
				.build();
					KafkaConsumer<String, String> consumer = textConsumer(cluster.config())
						.withProperty("value.deserializer", ClusterTagSerde.class.getName())
						.build()) {
				send(producer, topic, "v");
				assertThat(read(consumer, topic, 1).get(0).value()).isEqualTo("v@" + cluster.id() + "@" + cluster.id());
			}
		}
	}

	@Test
	void theLastResolverSuppliedWins() {
		KafkaProducer<?, ?> first = textProducer(this.kafka.config()).withValueSerializer(this.serde).build();
		KafkaProducer<?, ?> last = textProducer(TestCluster.other().config()).withValueSerializer(this.serde).build();
		assertThat(this.serde.resolver.resolve()).succeedsWithin(LONG).isEqualTo(TestCluster.other().id());
		first.close();
		last.close();
	}

	@Test
	void aSharedSerdeOutlivesOneClientAndIsRefusedOnAnotherCluster() {
		String topic = this.kafka.topic(1);
		try (KafkaProducer<String, String> staying = textProducer(this.kafka.config())
			.withSharedValueSerializer(this.serde)
			.build()) {
			textProducer(this.kafka.config()).withSharedValueSerializer(this.serde).build().close();
			assertThatThrownBy(textProducer(TestCluster.other().config()).withSharedValueSerializer(this.serde)::build)
				.isInstanceOf(SharedSerdeException.class)
				.hasMessageContainingAll(this.kafka.bootstrapServers(), TestCluster.other().bootstrapServers(),
						"prototype");
			send(staying, topic, "v");
		}
		assertThat(this.kafka.values(topic)).containsExactly("v@" + this.kafka.id());
		assertThat(this.serde.closes).hasValue(0);
		assertThatIllegalStateException().isThrownBy(this.serde.resolver::resolve);
	}

	@Test
	void aSerdeThatAWrapperCreatesGetsAResolver() {
		String topic = this.kafka.topic(1);
		this.kafka.write(topic, List.of("v"));
		try (KafkaConsumer<String, String> consumer = textConsumer(
				this.kafka.config(ErrorHandlingDeserializer.VALUE_DESERIALIZER_CLASS, ClusterTagSerde.class))
			.withValueDeserializer(new ErrorHandlingDeserializer<>())
			.build()) {
			assertThat(read(consumer, topic, 1).get(0).value()).isEqualTo("v@" + this.kafka.id());
		}
	}

	@Test
	void theHelperReachesIntoEveryWrapperAndIgnoresOtherSerdes() {
		ClusterIdResolver resolver = () -> CompletableFuture.completedFuture("id");
		List<Function<ClusterTagSerde, Object>> wrappers = List.of((it) -> it,
				(it) -> Serdes.serdeFrom(new StringSerializer(), it),
				(it) -> new ErrorHandlingDeserializer<>(new DelegatingDeserializer(Map.of("a", it))),
				(it) -> new DelegatingSerializer(Map.of("a", it)),
				(it) -> new DelegatingByTypeSerializer(Map.of(String.class, it)),
				(it) -> new DelegatingByTopicSerializer(Map.of(Pattern.compile("a"), it), new StringSerializer()),
				(it) -> new DelegatingByTopicDeserializer(Map.of(), it));
		for (Function<ClusterTagSerde, Object> wrapper : wrappers) {
			ClusterTagSerde inner = new ClusterTagSerde();
			ClusterIds.handTo(wrapper.apply(inner), resolver);
			assertThat(inner.resolver).isSameAs(resolver);
		}
		assertThat(ClusterIds.awareIn(new ErrorHandlingDeserializer<>(new StringDeserializer()))).isEmpty();
	}

}
