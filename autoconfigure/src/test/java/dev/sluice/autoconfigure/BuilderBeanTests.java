package dev.sluice.autoconfigure;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.sluice.autoconfigure.Apps.Refund;
import dev.sluice.autoconfigure.Apps.Sale;
import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.KafkaStreamsBuilder;
import dev.sluice.client.Probe;
import dev.sluice.client.Stamp;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.client.internal.ByteProducer;
import dev.sluice.testing.TestCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.core.annotation.Order;
import org.springframework.kafka.support.serializer.ToStringSerializer;

import static dev.sluice.autoconfigure.Apps.app;
import static dev.sluice.autoconfigure.Apps.assertRefused;
import static dev.sluice.client.Clients.read;
import static dev.sluice.client.Clients.send;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class BuilderBeanTests {

	private final TestCluster kafka = TestCluster.shared();

	private final ApplicationContextRunner app = app().withBean(Builders.class)
		.withPropertyValues("sluice.clusters.other.bootstrap-servers=" + TestCluster.other().bootstrapServers());

	@Test
	void theTypesAtTheInjectionPointChooseTheSerdes() {
		String sales = this.kafka.topic(1);
		String numbers = this.kafka.topic(1);
		this.app.run((context) -> {
			Builders builders = context.getBean(Builders.class);
			write(builders.sales.getObject(), sales, Sale.FIRST);
			write(builders.numbers.getObject(), numbers, 7L);
			try (KafkaConsumer<UUID, Sale> consumer = builders.salesIn.getObject().build()) {
				assertThat(read(consumer, sales, 1).get(0).value()).isEqualTo(Sale.FIRST);
			}
			this.kafka.write(sales, List.of("[" + Sale.FIRST_JSON + "]"));
			try (ByteConsumer<String, List<Sale>> lists = ByteClients.consumer(builders.listsIn.getObject(),
					new ByteArrayDeserializer())) {
				assertThat(lists.valueDeserializer().deserialize(sales, this.kafka.read(sales).get(1).value()))
					.containsExactly(Sale.FIRST);
			}
		});
		assertThat(this.kafka.values(sales)).startsWith(Sale.FIRST_JSON);
		assertThat(this.kafka.read(numbers).get(0).value()).containsExactly(0, 0, 0, 0, 0, 0, 0, 7);
	}

	@Test
	void jsonIsWrittenByTheApplicationsOwnMapperOfEitherJackson() {
		ApplicationContextRunner two = this.app.withBean(ObjectMapper.class,
				() -> new ObjectMapper().findAndRegisterModules()
					.setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE));
		assertThat(written(two)).contains("sale-id");
		assertThat(written(two.withConfiguration(AutoConfigurations.of(JacksonAutoConfiguration.class))
			.withPropertyValues("spring.jackson.property-naming-strategy=SNAKE_CASE"))).contains("sale_id");
	}

	@Test
	void aSerdeBeanBeatsAClassInThePropertiesWhichBeatsJsonIfItFitsTheType() {
		String property = "spring.kafka.producer.value-serializer=";
		ApplicationContextRunner named = this.app.withPropertyValues(property + ToStringSerializer.class.getName());
		assertThat(written(named)).isEqualTo(Sale.FIRST.toString());
		assertThat(written(named.withUserConfiguration(SaleSerializer.class))).isEqualTo("sale 1");
		assertThat(written(this.app.withPropertyValues(property + StringSerializer.class.getName())))
			.isEqualTo(Sale.FIRST_JSON);
	}

	@Test
	void twoCandidatesForOneSettingStopStartUpUnlessOneIsPrimary() {
		ApplicationContextRunner two = app().withUserConfiguration(SaleSerializer.class, SecondSaleSerializer.class);
		assertRefused(two.withBean(NeedsBuilder.class), "'saleSerializer'", "'secondSerializer'", "NeedsBuilder");
		assertRefused(
				app().withBean("north", Partitioner.class, Probe::new).withBean("south", Partitioner.class, Probe::new),
				"'north'", "'south'", "@Primary");
		assertThat(written(this.app.withUserConfiguration(SaleSerializer.class, PrimarySaleSerializer.class)))
			.isEqualTo("primary");
	}

	@Test
	void interceptorBeansRunInOrderAfterANamedOneAndTwoApplicationsDoNotMix() {
		String topic = this.kafka.topic(1);
		ApplicationContextRunner stamped = this.app.withUserConfiguration(Stamps.class)
			.withPropertyValues("spring.kafka.producer.properties.interceptor.classes=" + Stamp.class.getName());
		stamped.withBean(String.class, () -> "a").run((a) -> stamped.withBean(String.class, () -> "b").run((b) -> {
			write(a.getBean(Builders.class).texts.getObject(), topic, "v");
			write(b.getBean(Builders.class).texts.getObject(), topic, "v");
		}));
		assertThat(this.kafka.values(topic)).containsExactly("v named a1 a2", "v named b1 b2");
	}

	@Test
	void anInterceptorSeesItsOwnTypeOnlyAndNoClientClosesASingleton() {
		String sales = this.kafka.topic(1);
		String mixed = this.kafka.topic(1);
		this.app.withUserConfiguration(Probes.class).run((context) -> {
			Builders builders = context.getBean(Builders.class);
			Probes probes = context.getBean(Probes.class);
			write(builders.sales.getObject(), sales, Sale.FIRST);
			write(builders.texts.getObject(), mixed, "text");
			write(builders.anything.getObject(), mixed, new Refund(3));
			write(builders.anything.getObject(), sales, Sale.FIRST);
			assertThat(probes.sales.sent).containsExactly(Sale.FIRST, Sale.FIRST);
			assertThat(probes.sales.acknowledged).containsExactly(sales, sales);
			assertThat(probes.sales.configurations).hasSize(1);
			assertThat(probes.sales.closes).hasValue(0);
			assertThat(probes.prototypes).hasSize(4).allSatisfy(Probe::assertConfiguredAndClosedOnce);
		});
	}

	@Test
	void settingsComeFromConnectionDetailsThenCustomizersInOrder() {
		this.app.withBean(KafkaConnectionDetails.class, () -> () -> List.of("127.0.0.1:1"))
			.withUserConfiguration(Customizers.class)
			.withPropertyValues("spring.kafka.producer.acks=1", "spring.kafka.producer.client-id=property")
			.run((context) -> {
				KafkaProducerBuilder<?, ?> builder = context.getBean(KafkaProducerBuilder.class);
				assertThat(builder.properties()).containsEntry("bootstrap.servers", List.of("127.0.0.1:1"))
					.containsEntry("acks", "1")
					.containsEntry("client.id", "property first second");
				assertThat(context.getBean(Builders.class).salesIn.getObject().properties())
					.doesNotContainKeys("isolation.level", "value.deserializer");
			});
	}

	@Test
	void anInjectionPointCanChooseANamedClusterWhichInheritsNothing() {
		this.app.withPropertyValues("spring.kafka.properties.sasl.jaas.config=secret").run((context) -> {
			KafkaAdminClientBuilder builder = context.getBean(Builders.class).otherAdmin;
			assertThat(builder.properties()).containsOnlyKeys("bootstrap.servers");
			try (Admin admin = builder.build()) {
				assertThat(TestCluster.get(admin.describeCluster().clusterId())).isEqualTo(TestCluster.other().id());
			}
		});
		assertRefused(app().withBean(Builders.class), "sluice.clusters.other.bootstrap-servers");
	}

	@Test
	void theStreamsBuilderCarriesTheTopologyPlugInBeansAndMeters(@TempDir Path state) {
		StreamsBuilder topology = new StreamsBuilder();
		topology.stream("in").to("out");
		Probe<?, ?> reporter = new Probe<>();
		MeterRegistry registry = new SimpleMeterRegistry();
		app().withBean(Topology.class, topology::build)
			.withBean(MetricsReporter.class, () -> reporter)
			.withBean(MeterRegistry.class, () -> registry)
			.withPropertyValues("spring.application.name=shop", "spring.kafka.streams.state-dir=" + state)
			.run((context) -> {
				KafkaStreamsBuilder builder = context.getBean(KafkaStreamsBuilder.class);
				assertThat(builder.properties()).containsEntry("application.id", "shop");
				KafkaStreams streams = builder.build();
				eventually().until(() -> registry.find("kafka.stream.alive.stream.threads").meter() != null);
				streams.close();
				assertThat(registry.getMeters()).noneMatch((meter) -> meter.getId().getName().startsWith("kafka."));
				assertThat(reporter.metricGroups).contains("stream-metrics");
				assertThat(reporter.closes).hasValue(0);
			});
	}

	@Test
	void micrometerHasAClientsMetricsUntilItCloses() {
		MeterRegistry registry = new SimpleMeterRegistry();
		this.app.withBean(MeterRegistry.class, () -> registry).run((context) -> {
			Builders builders = context.getBean(Builders.class);
			List<AutoCloseable> clients = List.of(builders.sales.getObject().build(),
					builders.salesIn.getObject().build(), builders.otherAdmin.build());
			eventually()
				.untilAsserted(() -> assertThat(registry.getMeters()).extracting((meter) -> meter.getId().getName())
					.contains("kafka.producer.record.send.total", "kafka.consumer.connection.count",
							"kafka.admin.client.connection.count"));
			assertThat(clients).allSatisfy(AutoCloseable::close);
			assertThat(registry.getMeters()).noneMatch((meter) -> meter.getId().getName().startsWith("kafka."));
		});
	}

	@Test
	void anApplicationsOwnBuilderBeanReplacesOurs() {
		KafkaAdminClientBuilder own = new KafkaAdminClientBuilder(Map.of());
		app().withBean(KafkaAdminClientBuilder.class, () -> own)
			.run((context) -> assertThat(context).getBean(KafkaAdminClientBuilder.class).isSameAs(own));
	}

	private static String written(ApplicationContextRunner app) {
		AtomicReference<String> text = new AtomicReference<>();
		app.run((context) -> {
			try (ByteProducer<String, Sale> producer = ByteClients
				.producer(context.getBean(Builders.class).sales.getObject())) {
				text.set(TestCluster.text(producer.valueSerializer().serialize("sales", Sale.FIRST)));
			}
		});
		return text.get();
	}

	private static <V> void write(KafkaProducerBuilder<String, V> builder, String topic, V value) {
		try (KafkaProducer<String, V> producer = builder.build()) {
			send(producer, topic, value);
		}
	}

	record Builders(ObjectProvider<KafkaProducerBuilder<String, Sale>> sales,
			ObjectProvider<KafkaProducerBuilder<String, Long>> numbers,
			ObjectProvider<KafkaProducerBuilder<String, String>> texts,
			ObjectProvider<KafkaProducerBuilder<String, Object>> anything,
			ObjectProvider<KafkaConsumerBuilder<UUID, Sale>> salesIn,
			ObjectProvider<KafkaConsumerBuilder<String, List<Sale>>> listsIn,
			@OnCluster("other") KafkaAdminClientBuilder otherAdmin) {
	}

	record NeedsBuilder(KafkaProducerBuilder<String, Sale> builder) {
	}

	static class SaleSerializer {

		@Bean
		Serializer<Sale> saleSerializer() {
			return (topic, sale) -> TestCluster.bytes("sale " + sale.saleId());
		}

		@Bean
		Serializer<Object> serializerOfAnything() {
			return (topic, value) -> TestCluster.bytes("anything");
		}

	}

	static class SecondSaleSerializer {

		@Bean
		Serializer<Sale> secondSerializer() {
			return (topic, sale) -> new byte[0];
		}

	}

	static class PrimarySaleSerializer {

		@Bean
		@Primary
		Serializer<Sale> primarySerializer() {
			return (topic, sale) -> TestCluster.bytes("primary");
		}

	}

	static class Stamps {

		@Bean
		@Order(2)
		Stamp second(String application) {
			return new Stamp(application + 2);
		}

		@Bean
		@Order(1)
		Stamp first(String application) {
			return new Stamp(application + 1);
		}

		@Bean(defaultCandidate = false)
		Stamp onlyByName() {
			return new Stamp("unwanted");
		}

	}

	static class Probes {

		final Probe<String, Sale> sales = new Probe<>();

		final List<Probe<?, ?>> prototypes = new CopyOnWriteArrayList<>();

		@Bean
		Probe<String, Sale> saleProbe() {
			return this.sales;
		}

		@Bean
		@Scope("prototype")
		MetricsReporter reporter() {
			this.prototypes.add(0, new Probe<>());
			return this.prototypes.get(0);
		}

	}

	static class Customizers {

		@Bean
		@Order(2)
		KafkaProducerBuilderCustomizer second() {
			return (builder) -> builder.withProperty("client.id", builder.properties().get("client.id") + " second");
		}

		@Bean
		@Order(1)
		KafkaProducerBuilderCustomizer first() {
			return (builder) -> builder.withProperty("client.id", builder.properties().get("client.id") + " first");
		}

	}

}
