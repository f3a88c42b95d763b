package dev.sluice.autoconfigure;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.autoconfigure.Apps.Refund;
import dev.sluice.autoconfigure.Apps.Sale;
import dev.sluice.client.ClusterTagSerde;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.Probe;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.serde.JsonCodec;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;

import static dev.sluice.autoconfigure.Apps.app;
import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class DeclaredFlowTests {

	private final TestCluster kafka = TestCluster.shared();

	private final String in = this.kafka.topic(1);

	private final String out = this.kafka.topic(2);

	private final ApplicationContextRunner app = app().withBean(Job.class)
		.withPropertyValues("sluice.sources.sales.topic=" + this.in, "sluice.sources.sales.group-id=" + this.in,
				"sluice.sources.sales.type=" + Sale.class.getName(), "sluice.destinations.refunds.topic=" + this.out,
				"sluice.destinations.refunds.type=" + Refund.class.getName());

	DeclaredFlowTests() {
		this.kafka.write(this.in, List.of(Sale.FIRST_JSON));
	}

	@Test
	void declaredBeansRunWithTheirLimitAndTransactions() {
		this.kafka.write(this.in, List.of(Sale.FIRST_JSON, Sale.FIRST_JSON));
		this.app.withPropertyValues("sluice.sources.sales.limit=2", "sluice.destinations.refunds.transactional=true")
			.run((context) -> {
				RunResult first = context.getBean(Job.class).run();
				assertThat(first.delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
				assertThat(List.of(first.written(), first.remaining())).containsExactly(2L, 1L);
				assertThat(context.getBean(Job.class).run().written()).isOne();
			});
		assertThat(this.kafka.values(this.out)).hasSize(3).containsOnly("{\"amount\":1}");
	}

	@Test
	void beansAreInjectedByGenericTypeOrByNameAndStartingOpensNoConnection() throws IOException {
		try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
			this.app.withBean(TwoSources.class)
				.withPropertyValues("spring.kafka.bootstrap-servers=127.0.0.1:" + silent.getLocalPort(),
						"spring.kafka.consumer.group-id=inherited", "sluice.sources.raw.topic=a,b",
						"sluice.sources.raw-archive.topic[0]=c")
				.run((context) -> {
					assertThat(context.getBean(Job.class).source()).isSameAs(context.getBean("sales"));
					TwoSources two = context.getBean(TwoSources.class);
					assertThat(two.raw().topics()).containsExactly("a", "b");
					assertThat(two.rawArchive().name()).isEqualTo("raw-archive");
					assertThat(two.rawArchive().groupId()).isEqualTo("inherited");
					silent.setSoTimeout(200);
					assertThatThrownBy(silent::accept).isInstanceOf(SocketTimeoutException.class);
				});
		}
	}

	@Test
	void fromAndUntilBoundARun() {
		Instant now = Instant.now();
		this.app.withPropertyValues("sluice.sources.sales.until=" + now.minusSeconds(3600))
			.run((context) -> assertThat(context.getBean(Job.class).run().read()).isZero());
		this.app.withPropertyValues("sluice.sources.sales.from=" + now.plusSeconds(3600))
			.run((context) -> assertThat(context.getBean(Job.class).run().read()).isZero());
	}

	@Test
	void rowsGoThroughTheApplicationsMapper() {
		this.app.withConfiguration(AutoConfigurations.of(JacksonAutoConfiguration.class))
			.withPropertyValues("spring.jackson.json.write.write-numbers-as-strings=true")
			.run((context) -> context.getBean(Job.class).run());
		assertThat(this.kafka.values(this.out)).containsExactly("{\"amount\":\"1\"}");
	}

	@Test
	void serdesThatWereSetForListenersAndTheTemplateDoNotSpoilTypedRows() {
		this.app
			.withPropertyValues("spring.kafka.producer.value-serializer=" + StringSerializer.class.getName(),
					"spring.kafka.consumer.value-deserializer=" + ErrorHandlingDeserializer.class.getName(),
					"spring.kafka.consumer.properties.spring.deserializer.value.delegate.class="
							+ JacksonJsonDeserializer.class.getName(),
					"spring.kafka.consumer.properties.spring.json.value.default.type=java.lang.String")
			.run((context) -> context.getBean(Job.class).run());
		assertThat(this.kafka.values(this.out)).containsExactly("{\"amount\":1}");
	}

	@Test
	void twoClustersKeepTheirCredentialsApart() {
		TestCluster other = TestCluster.other();
		String there = other.topic(1);
		Map<String, Object> login = TestCluster.otherLogin("secret");
		Function<String, String[]> under = (prefix) -> login.entrySet()
			.stream()
			.map((entry) -> prefix + (entry.getKey().equals("bootstrap.servers") ? ".bootstrap-servers"
					: ".properties." + entry.getKey()) + "=" + entry.getValue())
			.toArray(String[]::new);
		this.app.withPropertyValues(under.apply("sluice.clusters.locked"))
			.withPropertyValues("sluice.destinations.refunds.cluster=locked",
					"sluice.destinations.refunds.topic=" + there, "sluice.cluster-id=" + this.kafka.id(),
					"sluice.clusters.locked.cluster-id=" + other.id())
			.run((context) -> context.getBean(Job.class).run());
		assertThat(other.values(there)).containsExactly("{\"amount\":1}");
		// The other way round: had the open cluster inherited the login, it would refuse.
		this.app.withPropertyValues(under.apply("spring.kafka"))
			.withPropertyValues("sluice.clusters.open.bootstrap-servers=" + this.kafka.bootstrapServers(),
					"sluice.sources.sales.cluster=open", "sluice.sources.sales.group-id=" + there,
					"sluice.destinations.refunds.topic=" + there, "sluice.cluster-id=" + other.id())
			.run((context) -> context.getBean(Job.class).run());
		assertThat(other.values(there)).hasSize(2);
	}

	@Test
	void aPinnedClusterThatTurnsOutToBeAnotherIsNeitherReadNorWritten() {
		String wrong = TestCluster.other().id();
		for (String pinned : List.of("sluice.sources.sales", "sluice.destinations.refunds")) {
			this.app
				.withPropertyValues("sluice.clusters.pinned.bootstrap-servers=" + this.kafka.bootstrapServers(),
						"sluice.clusters.pinned.cluster-id=" + wrong, pinned + ".cluster=pinned")
				.run((context) -> assertThatThrownBy(context.getBean(Job.class)::run).hasMessageContainingAll(wrong,
						this.kafka.id()));
		}
		assertThat(this.kafka.values(this.out)).isEmpty();
		assertThat(this.kafka.lag(this.in, this.in)).isOne();
	}

	@Test
	void plugInBeansReachTheSourceOrDestinationOfTheirTypeRunAfterRun() {
		this.app.withUserConfiguration(Probes.class).run((context) -> {
			context.getBean(Job.class).run();
			this.kafka.write(this.in, List.of(Sale.FIRST_JSON));
			context.getBean(Job.class).run();
			Probes probes = context.getBean(Probes.class);
			assertThat(probes.sales.consumed).containsExactly(Sale.FIRST, Sale.FIRST);
			assertThat(probes.sales.sent).isEmpty();
			assertThat(probes.refunds.sent).containsExactly(new Refund(1), new Refund(1));
			assertThat(probes.refunds.consumed).isEmpty();
			assertThat(probes.refunds.metricGroups).contains("producer-metrics", "consumer-metrics");
			assertThat(probes.refunds.configurations).hasSize(1);
			assertThat(probes.refunds.closes).hasValue(0);
		});
		assertThat(this.kafka.read(this.out)).extracting(ConsumerRecord::partition).containsExactly(1, 1);
	}

	@Test
	void aDestinationGetsOnlyTheBeansThatItNames() {
		this.app.withUserConfiguration(Probes.class, Candidates.class)
			.withPropertyValues("sluice.destinations.refunds.value-serializer=inWords",
					"sluice.destinations.refunds.partitioner=otherPartitioner",
					"sluice.destinations.refunds.interceptors=", "sluice.sources.sales.metrics-reporters=saleProbe")
			.run((context) -> {
				context.getBean(Job.class).run();
				assertThat(context.getBean(Probes.class).refunds.sent).isEmpty();
				assertThat(context.getBean(Probes.class).refunds.metricGroups).doesNotContain("consumer-metrics");
			});
		assertThat(this.kafka.values(this.out)).containsExactly("one");
	}

	@Test
	void settingsApplyFromTheClusterToTheCallOnTheBuilder() {
		AtomicReference<KafkaConsumerBuilder<?, ?>> seen = new AtomicReference<>();
		this.app
			.withBean(KafkaConsumerBuilderCustomizer.class,
					() -> (builder) -> builder
						.withProperties(Map.of("c", "customizer", "d", "customizer", "e", "customizer")))
			.withPropertyValues("spring.kafka.client-id=shop", "spring.kafka.properties.max.poll.records=7",
					"spring.kafka.properties.a=cluster", "spring.kafka.properties.b=cluster",
					"sluice.sources.sales.properties.b=source", "sluice.sources.sales.properties.c=source")
			.run((context) -> context.getBean(Job.class).source().toBuilder().builderContext((builder) -> {
				builder.withProperty("d", "call");
				seen.set(builder);
			}).config(Map.of("e", "config")).build().linkTo(new MemoryDestination<>()).execute());
		assertThat(
				Stream.of("max.poll.records", "a", "b", "c", "d", "e", "client.id").map(seen.get().properties()::get))
			.containsExactly("7", "cluster", "source", "customizer", "call", "config", "shop-sales");
	}

	@ParameterizedTest
	@Execution(ExecutionMode.SAME_THREAD)
	@ValueSource(booleans = { true, false })
	void theDirectCodecCanBeTurnedOff(boolean direct) {
		this.app.withPropertyValues("sluice.json.direct-codec=" + direct).run((context) -> {
			JsonCodec<Witness> codec = context.getBean(SluiceRuntime.class).mapping().codec(Witness.class);
			Witness.callers.clear();
			assertThat(codec.read(bytes("{\"id\":1}")).id()).isOne();
			assertThat(Witness.callers).containsExactly(!direct);
		});
	}

	@Test
	void aListenerBeanHearsOfRunsEvenIfItDependsOnTheSource() {
		this.app.withBean(Announcer.class).run((context) -> {
			context.getBean(Job.class).run();
			assertThat(context.getBean(Announcer.class).heard()).containsExactly("sales");
		});
	}

	@Test
	void workersAreVirtualThreadsWhereTheApplicationAsksAndTheJvmHasThem() {
		this.app.withPropertyValues("spring.threads.virtual.enabled=true").run((context) -> {
			MemoryDestination<Boolean> virtual = new MemoryDestination<>();
			context.getBean(Job.class)
				.source()
				.map((sale) -> Thread.currentThread().toString().startsWith("VirtualThread"))
				.linkTo(virtual)
				.workers(2)
				.execute();
			assertThat(virtual.rows()).containsOnly(Runtime.version().feature() >= 21);
		});
	}

	@Test
	void aPrototypeSerdeBeanServesTwoClustersEachWithItsOwnId() {
		TestCluster other = TestCluster.other();
		String there = other.topic(1);
		app()
			.withBean("tag", ClusterTagSerde.class, ClusterTagSerde::new,
					(definition) -> definition.setScope("prototype"))
			.withPropertyValues("sluice.clusters.other.bootstrap-servers=" + other.bootstrapServers())
			.run((context) -> {
				KafkaFlowBuilders builders = context.getBean(KafkaFlowBuilders.class);
				KafkaSource<String> source = builders.source(String.class, Endpoint.named("in"))
					.topic(this.in)
					.groupId(this.in)
					.build();
				source
					.linkTo(builders.destination(String.class, Endpoint.named("out").withCluster("other"))
						.topic(there)
						.build())
					.execute();
			});
		assertThat(other.values(there)).containsExactly(Sale.FIRST_JSON + "@" + this.kafka.id() + "@" + other.id());
	}

	record Job(KafkaSource<Sale> source, KafkaDestination<Refund> destination) {

		RunResult run() {
			return this.source.map((sale) -> new Refund(sale.saleId())).linkTo(this.destination).execute();
		}

	}

	record TwoSources(KafkaSource<JsonNode> raw, KafkaSource<JsonNode> rawArchive) {
	}

	static class Announcer implements RunListener {

		private final List<String> heard = new CopyOnWriteArrayList<>();

		private final KafkaSource<Sale> source;

		Announcer(KafkaSource<Sale> source) {
			this.source = source;
		}

		@Override
		public void finished(Run run, RunStatus status) {
			this.heard.add(this.source.name());
		}

		List<String> heard() {
			return this.heard;
		}

	}

	static class Probes {

		final Probe<String, Sale> sales = new Probe<>();

		final Probe<String, Refund> refunds = new Probe<>();

		@Bean
		@Primary
		Probe<String, Sale> saleProbe() {
			return this.sales;
		}

		@Bean
		Probe<String, Refund> refundProbe() {
			return this.refunds;
		}

	}

	static class Candidates {

		@Bean
		Serializer<Refund> inWords() {
			return (topic, refund) -> TestCluster.bytes("one");
		}

		@Bean
		Serializer<Refund> inDigits() {
			return (topic, refund) -> TestCluster.bytes("1");
		}

		@Bean
		Partitioner otherPartitioner() {
			return new RoundRobinPartitioner();
		}

	}

	/** Notes for each call of its constructor whether Jackson made it. */
	record Witness(int id) {

		static final List<Boolean> callers = new CopyOnWriteArrayList<>();

		Witness {
			callers.add(StackWalker.getInstance()
				.walk((frames) -> frames.anyMatch((frame) -> frame.getClassName().contains("databind.deser."))));
		}

	}

}
