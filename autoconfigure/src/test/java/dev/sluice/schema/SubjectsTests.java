package dev.sluice.schema;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class SubjectsTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	private final JsonSchemaFormat<Parcel> format = JsonSchemaFormat.of(this.registry.client(), Parcel.class)
		.schema(Parcel.SCHEMA);

	@ParameterizedTest
	@CsvSource({ "TOPIC, parcels-value", "RECORD, Shipment", "TOPIC_RECORD, parcels-Shipment" })
	void eachStrategyNamesItsSubjectAloneAndAsAFallback(SubjectStrategy strategy, String subject) {
		write(this.format.subjectFallback(strategy).serializer());
		Serializer<Parcel> direct = inCluster(this.format.subjectStrategy(strategy), () -> {
			throw new AssertionError("This strategy has no use for the id");
		});
		write(direct);
		assertThat(this.registry.subjects()).containsExactly(subject);
	}

	@Test
	void aGeneratedTitleIsTheClassNameAndAGivenOneMayHaveConfluentsSpaces() {
		JsonSchemaFormat<OldWidget> widgets = JsonSchemaFormat.of(this.registry.client(), OldWidget.class)
			.subjectStrategy(SubjectStrategy.RECORD);
		widgets.serializer().serialize("t", new OldWidget(1));
		widgets.schema("{\"title\":\"Old Widget\"}").serializer().serialize("t", new OldWidget(1));
		assertThat(this.registry.subjects()).containsExactly("OldWidget", "Old Widget");
	}

	@Test
	void withoutAResolverTheWildcardIsUsed() {
		this.registry.associate("-", "parcels", "value", "everywhere");
		write(this.format.serializer());
		assertThat(this.registry.subjects()).containsExactly("everywhere");
	}

	@Test
	void aConfiguredIdBeatsTheResolver() {
		this.registry.associate("fixed", "parcels", "value", "of-fixed");
		write(inCluster(this.format.clusterId("fixed"), () -> CompletableFuture.completedFuture("actual")));
		assertThat(this.registry.subjects()).containsExactly("of-fixed");
	}

	@Test
	void theResolverAndTheRegistryAreAskedOnlyForTheFirstRow() {
		AtomicInteger asked = new AtomicInteger();
		Serializer<Parcel> writer = inCluster(this.format,
				() -> CompletableFuture.completedFuture("c" + asked.incrementAndGet()));
		assertThat(asked).hasValue(0);
		IntStream.range(0, 100).forEach((i) -> write(writer));
		assertThat(asked).hasValue(1);
		assertThat(this.registry.requests()).containsExactly(
				"GET /associations/resources/c1/parcels?resourceType=topic&associationType=value",
				"GET /subjects/parcels-value/versions/latest", "POST /subjects/parcels-value/versions?normalize=false");
	}

	@Test
	void anUnresolvedIdIsAnOutageThatIsNotRememberedAndNeverTheWildcard() {
		this.registry.associate("late", "parcels", "value", "of-late");
		Iterator<CompletableFuture<String>> answers = List
			.<CompletableFuture<String>>of(CompletableFuture.completedFuture(null),
					CompletableFuture.failedFuture(new IOException()), CompletableFuture.completedFuture("late"))
			.iterator();
		Serializer<Parcel> writer = inCluster(this.format, answers::next);
		assertThatThrownBy(() -> write(writer)).isInstanceOf(RetriableException.class);
		assertThatThrownBy(() -> write(writer)).isInstanceOf(RetriableException.class);
		assertThat(this.registry.requests()).isEmpty();
		write(writer);
		assertThat(this.registry.subjects()).containsExactly("of-late");
	}

	@Test
	void aLaterResolverReplacesTheSubjectsOfTheEarlierCluster() {
		this.registry.associate("a", "parcels", "value", "of-a");
		this.registry.associate("b", "parcels", "value", "of-b");
		JsonSchemaSerde<Parcel> serde = this.format.serde();
		for (String cluster : List.of("a", "b")) {
			serde.setClusterIdResolver(() -> CompletableFuture.completedFuture(cluster));
			write(serde.serializer());
		}
		assertThat(this.registry.subjects()).containsExactly("of-a", "of-b");
	}

	@Test
	void severalAssociationsOrNoneWithoutAFallbackAreNotTheRowsFault() {
		this.registry.associate("two", "parcels", "value", "x", "y");
		assertThatExceptionOfType(InvalidConfigurationException.class)
			.isThrownBy(() -> write(this.format.clusterId("two").serializer()))
			.withMessageContaining("[x, y]");
		assertThatExceptionOfType(InvalidConfigurationException.class)
			.isThrownBy(() -> write(this.format.clusterId("none").subjectFallback(SubjectStrategy.NONE).serializer()))
			.withMessageContaining("no subject with the values of topic 'parcels' in cluster none");
	}

	@Test
	void anOutageWhileAskingForTheAssociationDoesNotFallBack() {
		this.registry.intercept((exchange) -> exchange.getRequestMethod().equals("GET") ? new Reply(503, "") : null);
		assertThatThrownBy(() -> write(this.format.serializer())).isInstanceOf(RetriableException.class);
		assertThat(this.registry.subjects()).isEmpty();
	}

	@Test
	void namesStayOnePathSegment() {
		this.registry.associate("a/b?c", "parcels", "value", "../my subject+é#1");
		write(this.format.clusterId("a/b?c").serializer());
		assertThat(this.registry.requests()).last()
			.asString()
			.contains("/subjects/..%2Fmy%20subject%2B%C3%A9%231/versions");
	}

	@Test
	void oneTopicNameHasASubjectOfItsOwnInEachRealCluster() {
		String topic = TestCluster.uniqueName();
		Map<TestCluster, Integer> ids = new LinkedHashMap<>();
		for (TestCluster cluster : List.of(TestCluster.shared(), TestCluster.other())) {
			cluster.topic(topic, 1, Map.of());
			this.registry.associate(cluster.id(), topic, "value", "in-" + cluster.id());
			ids.put(cluster, this.registry.add("in-" + cluster.id(), Parcel.SCHEMA).get("id").asInt());
		}
		JsonSchemaFormat<Parcel> latest = JsonSchemaFormat.of(this.registry.client(), Parcel.class).useLatest(true);
		ids.forEach((cluster, id) -> {
			try (KafkaProducer<String, Parcel> producer = new KafkaProducerBuilder<String, Parcel>(cluster.config())
				.withKeySerializer(new StringSerializer())
				.withValueSerializer(latest.serializer())
				.build()) {
				TestCluster.get(producer.send(new ProducerRecord<>(topic, Parcel.SEVEN)));
			}
			assertThat(cluster.read(topic).get(0).value()).startsWith(0, 0, 0, 0, id);
		});
		assertThat(ids.values()).containsExactly(1, 2);
	}

	private static Serializer<Parcel> inCluster(JsonSchemaFormat<Parcel> format, ClusterIdResolver resolver) {
		JsonSchemaSerializer<Parcel> serializer = format.serializer();
		serializer.setClusterIdResolver(resolver);
		return serializer;
	}

	private static void write(Serializer<Parcel> serializer) {
		serializer.serialize("parcels", Parcel.SEVEN);
	}

	record OldWidget(int id) {
	}

}
