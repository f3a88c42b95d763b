package dev.sluice.autoconfigure;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.kafka.annotation.EnableKafkaStreams;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.support.CompositeProducerInterceptor;
import org.springframework.kafka.support.serializer.DelegatingByTopicSerialization;
import org.springframework.kafka.support.serializer.DelegatingByTopicSerializer;
import org.springframework.kafka.support.serializer.DeserializationException;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;

import dev.sluice.autoconfigure.Apps.Refund;
import dev.sluice.autoconfigure.Apps.Sale;
import dev.sluice.client.ClusterTagSerde;
import dev.sluice.client.Probe;
import dev.sluice.client.Stamp;
import dev.sluice.testing.TestCluster;

import static dev.sluice.autoconfigure.Apps.app;
import static dev.sluice.client.Clients.read;
import static dev.sluice.client.Clients.send;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class SpringKafkaPluginTests {

	private final TestCluster kafka = TestCluster.shared();

	private final String topic = this.kafka.topic(2);

	private final ApplicationContextRunner app = app().withPropertyValues("topic=" + this.topic,
			"spring.kafka.consumer.group-id=" + this.topic, "spring.kafka.consumer.auto-offset-reset=earliest",
			"spring.kafka.listener.poll-timeout=100ms");

	@Test
	void plugInBeansReachTheTemplateListenersAndAdmin() {
		Probe<String, String> probe = new Probe<>();
		this.app.withBean(Probe.class, () -> probe).withBean(Listener.class).run((context) -> {
			assertThat(sendByTemplate(context, "v").partition()).isEqualTo(1);
			context.getBean(KafkaAdmin.class).describeTopics(this.topic);
			eventually().until(() -> !probe.committed.isEmpty());
			assertThat(probe.sent).containsExactly("v");
			assertThat(probe.consumed).containsExactly("v");
			assertThat(probe.metricGroups).contains("producer-metrics", "consumer-metrics", "admin-client-metrics");
			assertThat(probe.configurations).hasSize(1);
			assertThat(probe.closes).hasValue(0);
		});
		assertThat(probe.closes).as("closed by Spring alone").hasValue(1);
	}

	@Test
	void plugInBeansReachStreams(@TempDir Path state) {
		Probe<byte[], byte[]> probe = new Probe<>();
		this.kafka.write(this.topic, List.of("v"));
		this.app.withBean(Probe.class, () -> probe)
			.withUserConfiguration(CopyingStream.class)
			.withPropertyValues("spring.application.name=" + this.topic, "spring.kafka.streams.state-dir=" + state,
					"out=" + this.kafka.topic(1))
			.run((context) -> {
				eventually().until(() -> !probe.acknowledged.isEmpty());
				assertThat(probe.consumed).containsExactly(TestCluster.bytes("v"));
				assertThat(probe.metricGroups).contains("stream-metrics");
			});
	}

	@Test
	void withoutPlugInBeansOrWithThePropertyOffTheirSettingsAreBootsOwn() {
		List<List<Map<String, Object>>> seen = new ArrayList<>();
		for (ApplicationContextRunner each : List.of(
				new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(KafkaAutoConfiguration.class)),
				Apps.bare(),
				Apps.bare().withBean(Probe.class).withPropertyValues("sluice.plugins.spring-kafka=false"))) {
			each.run((context) -> {
				ProducerFactory<?, ?> producers = context.getBean(ProducerFactory.class);
				ConsumerFactory<?, ?> consumers = context.getBean(ConsumerFactory.class);
				seen.add(List.of(producers.getConfigurationProperties(), consumers.getConfigurationProperties(),
						context.getBean(KafkaAdmin.class).getConfigurationProperties()));
			});
		}
		assertThat(seen).hasSize(3).containsOnly(seen.get(0));
	}

	@Test
	void aTypedInterceptorSeesOnlyItsOwnRecordsAmongMany() {
		String single = this.kafka.topic(1);
		this.app.withUserConfiguration(SaleProbes.class)
			.withPropertyValues("spring.kafka.producer.value-serializer=" + JacksonJsonSerializer.class.getName(),
					"spring.kafka.consumer.value-deserializer=" + JacksonJsonDeserializer.class.getName(),
					"spring.kafka.consumer.properties.spring.json.trusted.packages=dev.sluice.autoconfigure")
			.run((context) -> {
				List<Object> values = List.of(new Refund(1), Sale.FIRST, new Refund(2));
				values.forEach((value) -> TestCluster.get(template(context).send(single, value)));
				ConsumerFactory<?, ?> consumers = context.getBean(ConsumerFactory.class);
				try (Consumer<?, ?> consumer = consumers.createConsumer()) {
					assertThat(read(consumer, single, 3)).<Object>extracting(ConsumerRecord::value).isEqualTo(values);
				}
				Probe<String, Sale> probe = context.getBean(SaleProbes.class).probe;
				assertThat(probe.sent).containsExactly(Sale.FIRST);
				assertThat(probe.consumed).containsExactly(Sale.FIRST);
			});
	}

	@Test
	void anInterceptorMayDependOnTheTemplate() {
		this.app.withBean(TemplateStamp.class).run((context) -> sendByTemplate(context, "v"));
		assertThat(this.kafka.values(this.topic)).containsExactly("v has a template");
	}

	@Test
	void anInterceptorThatIsSetOnTheTemplateStillRunsOnce() {
		this.app.withUserConfiguration(OwnTemplate.class).run((context) -> sendByTemplate(context, "v"));
		assertThat(this.kafka.values(this.topic)).containsExactly("v set");
	}

	@Test
	void namedSerdesGetAResolverAndTheContainerStillSeesErrorHandling() {
		String serde = ClusterTagSerde.class.getName();
		this.kafka.write(this.topic, List.of("bad"));
		List<Exception> failures = new CopyOnWriteArrayList<>();
		this.app.withBean(Listener.class)
			.withBean(DefaultErrorHandler.class,
					() -> new DefaultErrorHandler((record, failure) -> failures.add(failure)))
			.withPropertyValues("spring.kafka.producer.value-serializer=" + serde,
					"spring.kafka.consumer.value-deserializer=" + ErrorHandlingDeserializer.class.getName(),
					"spring.kafka.consumer.properties.spring.deserializer.value.delegate.class=" + serde)
			.run((context) -> {
				sendByTemplate(context, "v");
				eventually().until(() -> this.kafka.lag(this.topic, this.topic) == 0);
				assertThat(failures).singleElement()
					.extracting(Exception::getCause)
					.isInstanceOf(DeserializationException.class);
				assertThat(context.getBean(Listener.class).values)
					.containsExactly("v@" + this.kafka.id() + "@" + this.kafka.id());
			});
	}

	@Test
	void serdeInstancesInTheApplicationsOwnFactoriesGetTheIdOfTheirCluster() {
		TestCluster other = TestCluster.other();
		String there = other.topic(1);
		DefaultKafkaProducerFactory<String, String> producers = new DefaultKafkaProducerFactory<>(other.config(),
				new StringSerializer(), new ClusterTagSerde());
		DefaultKafkaConsumerFactory<String, String> consumers = new DefaultKafkaConsumerFactory<>(
				other.config("fetch.max.wait.ms", 10), StringDeserializer::new,
				() -> new ErrorHandlingDeserializer<>(new ClusterTagSerde()));
		this.app.withBean(ProducerFactory.class, () -> producers)
			.withBean(ConsumerFactory.class, () -> consumers)
			.run((context) -> {
				try (Producer<String, String> producer = producers.createProducer();
						Consumer<String, String> consumer = consumers.createConsumer()) {
					send(producer, there, "v");
					assertThat(read(consumer, there, 1).get(0).value()).isEqualTo("v@" + other.id() + "@" + other.id());
				}
			});
	}

	@Test
	void aSerdeNamedInsideADelegatingOneGetsAResolver() {
		this.app
			.withPropertyValues("spring.kafka.producer.value-serializer=" + DelegatingByTopicSerializer.class.getName(),
					"spring.kafka.producer.properties."
							+ DelegatingByTopicSerialization.VALUE_SERIALIZATION_TOPIC_CONFIG + "=t-.*:"
							+ ClusterTagSerde.class.getName())
			.run((context) -> sendByTemplate(context, "v"));
		assertThat(this.kafka.values(this.topic)).containsExactly("v@" + this.kafka.id());
	}

	private RecordMetadata sendByTemplate(ApplicationContext context, String value) {
		return TestCluster.get(template(context).send(this.topic, value)).getRecordMetadata();
	}

	@SuppressWarnings("unchecked") // Boot's template takes any type
	private static KafkaTemplate<Object, Object> template(ApplicationContext context) {
		return context.getBean(KafkaTemplate.class);
	}

	static class Listener {

		final List<String> values = new CopyOnWriteArrayList<>();

		@KafkaListener(topics = "${topic}")
		void on(ConsumerRecord<String, String> record) {
			this.values.add(record.value());
		}

	}

	@EnableKafkaStreams
	static class CopyingStream {

		@Bean
		Object copy(StreamsBuilder builder, Environment environment) {
			builder.stream(environment.getProperty("topic"), Consumed.with(Serdes.String(), Serdes.String()))
				.to(environment.getProperty("out"));
			return builder.hashCode();
		}

	}

	static class SaleProbes {

		final Probe<String, Sale> probe = new Probe<>();

		@Bean
		Probe<String, Sale> saleProbe() {
			return this.probe;
		}

	}

	static class TemplateStamp extends Stamp {

		TemplateStamp(KafkaTemplate<?, ?> template) {
			super((template != null) ? "has a template" : "has none");
		}

	}

	static class OwnTemplate {

		@Bean
		Stamp stamp() {
			return new Stamp("set");
		}

		@Bean
		KafkaTemplate<String, String> template(ProducerFactory<String, String> factory, Stamp stamp) {
			KafkaTemplate<String, String> template = new KafkaTemplate<>(factory);
			template.setProducerInterceptor(new CompositeProducerInterceptor<>(stamp));
			return template;
		}

	}

}
