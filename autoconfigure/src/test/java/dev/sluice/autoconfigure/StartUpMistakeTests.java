package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Map;

import org.apache.kafka.common.serialization.LongDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.kafka.security.jaas.KafkaJaasLoginModuleInitializer;

import dev.sluice.client.ClusterTagSerde;
import dev.sluice.client.Stamp;
import dev.sluice.kafka.KafkaSource;

import static dev.sluice.autoconfigure.Apps.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class StartUpMistakeTests {

	private final ApplicationContextRunner app = Apps.bare()
		.withBean("numbers", LongDeserializer.class)
		.withBean("stamp", Stamp.class)
		.withPropertyValues("sluice.sources.in.topic=a", "sluice.sources.in.group-id=g",
				"sluice.destinations.out.topic=b");

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '"',
			textBlock = """
									sluice.sources.in.limt=1                           | sluice.sources.in.limt is unknown. Did you mean sluice.sources.in.limit?
									sluice.source.in.topic=a                           | Did you mean sluice.sources?
									sluice.destinations.out.colour=red                 | sluice.destinations.out takes batch-size, change-events, cluster,
									sluice.clusters.c.ssl.bundel=x                     | Did you mean sluice.clusters.c.ssl.bundle?
									sluice.sources.in.limit.max=1                      | sluice.sources.in.limit takes a single value
									sluice.sources.in.properties.max-poll-records=1    | Did you mean Kafka's setting max.poll.records?
									sluice.sources.more.group-id=g                     | sluice.sources.more.topic is missing
									sluice.sources.more.topic=a                        | sluice.sources.more.group-id is missing
									sluice.destinations.more.transactional=true        | sluice.destinations.more.topic is missing
									sluice.clusters.c.cluster-id=x                     | sluice.clusters.c.bootstrap-servers is missing
									sluice.schema-registry.pasword=hunter2             | Did you mean sluice.schema-registry.password?
									sluice.schema-registry.url.user=hunter2            | sluice.schema-registry.url takes a list
									sluice.sources.in.properties=ssl.key.password:hunter2 | has a single value, but takes keys
									sluice.sources.in.limit=0                          | sluice.sources.in.limit is not valid
									sluice.destinations.out.topic=a b                  | sluice.destinations.out.topic is not valid
									sluice.sources.in.cluster=nowhere                  | 'in' uses the cluster 'nowhere'
							sluice.sources.in.schema.validat=true              | Did you mean sluice.sources.in.schema.validate?
					sluice.sources.in.format=avro                      | the format 'avro', which is unknown
									sluice.sources.in.value-deserializer=absent        | no Deserializer of that name. Define it, or name one of [numbers]
									sluice.sources.in.value-deserializer=numbers       | but names the bean 'numbers'
									sluice.destinations.out.interceptors=stamp         | but names the bean 'stamp'
									sluice.sources.in.properties.value.deserializer=a.B | a.B as its value.deserializer
									sluice.sasl.login-callback-handler=stamp           | no AuthenticateCallbackHandler of that name
									sluice.destinations.in.topic=b                     | that name is taken by sluice.sources.in
									""")
	void aWrongPropertyStopsStartUpAndIsNamed(String property, String report) {
		assertRefused(this.app.withPropertyValues(property), report);
	}

	@Test
	void aValueOfTheWrongTypeIsNamed() {
		for (String key : List.of("type", "limit", "from")) {
			this.app.withPropertyValues("sluice.sources.in." + key + "=com.acme.Absent")
				.run((context) -> assertThat(context).getFailure().hasMessageContaining("sluice.sources.in." + key));
		}
	}

	@Test
	void relaxedNamesAndThePropertiesOfOtherFeaturesAndOfPlugInsAreAccepted() {
		this.app
			.withPropertyValues("sluice.sources.in.groupTimeout=5s", "sluice.sources.in.skip_gaps=true",
					"sluice.sources.in.type=byte[]", "sluice.sources.in.properties[audit.level]=high",
					"sluice.streams.s.workers=2", "sluice.clusters.c.bootstrap-servers=c:9092",
					"sluice.clusters.c.schema-registry.url=http://127.0.0.1:1")
			.run((context) -> assertThat(context).hasBean("in"));
	}

	@Test
	void anEnvironmentVariableChangesASourceWithADashedNameAndDeclaresNoSecondOne() {
		this.app.withPropertyValues("sluice.sources.paid-orders.topic=a", "sluice.sources.paid-orders.group-id=file")
			.withInitializer((context) -> context.getEnvironment()
				.getPropertySources()
				.addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment",
						Map.of("SLUICE_SOURCES_PAIDORDERS_GROUPID", "variable"))))
			.run((context) -> {
				assertThat(context.getBeanNamesForType(KafkaSource.class)).containsOnly("in", "paid-orders");
				assertThat(context.getBean("paid-orders", KafkaSource.class).groupId()).isEqualTo("variable");
			});
	}

	@Test
	void settingsThatContradictEachOtherAreRefused() {
		assertRefused(
				this.app.withPropertyValues("sluice.sources.in.format=json", "sluice.sources.in.value-deserializer=x"),
				"the bean 'x' and the format 'json'");
		assertRefused(this.app.withPropertyValues("sluice.sources.in.from=2026-02-01T00:00:00Z",
				"sluice.sources.in.until=2026-01-01T00:00:00+01:00"), "sluice.sources.in.from");
		assertRefused(this.app.withPropertyValues("spring.kafka.consumer.group-id=g", "sluice.sources.one.topic=t",
				"sluice.sources.two.topic=t"), "'one'", "'two'", "group-id");
	}

	@Test
	void aNamedClusterNeverFallsBackOnPlainTextOrAnotherClustersLogin() {
		ApplicationContextRunner cluster = this.app.withPropertyValues("sluice.clusters.c.bootstrap-servers=c:9092");
		assertRefused(cluster.withPropertyValues("sluice.clusters.c.ssl.bundle=b"),
				"sluice.clusters.c.security.protocol");
		assertRefused(
				cluster.withPropertyValues("sluice.clusters.c.ssl.bundle=b", "sluice.clusters.c.security.protocol=SSL"),
				"no such SSL bundle");
		// The bean keeps Boot from changing the JVM's login configuration.
		assertRefused(
				cluster.withBean(KafkaJaasLoginModuleInitializer.class, () -> null, (bean) -> bean.setLazyInit(true))
					.withPropertyValues("spring.kafka.jaas.enabled=true",
							"sluice.clusters.c.security.protocol=SASL_SSL"),
				"sluice.clusters.c.properties.sasl.jaas.config");
	}

	@Test
	void oneSerdeBeanThatUsesTheClusterIdIsRefusedOnTwoClusters() {
		assertRefused(this.app.withBean("tag", ClusterTagSerde.class)
			.withPropertyValues("sluice.clusters.c.bootstrap-servers=c:9092", "sluice.destinations.out.cluster=c",
					"sluice.sources.in.type=java.lang.String", "sluice.destinations.out.type=java.lang.String"),
				"bean 'tag'", "localhost:9092", "c:9092", "@Scope(\"prototype\")");
	}

}
