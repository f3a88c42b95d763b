package dev.sluice.autoconfigure.schema;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import dev.sluice.autoconfigure.FormatFactory;
import dev.sluice.autoconfigure.FormatFactory.Request;
import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.schema.Parcel;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.TestKeys;
import dev.sluice.serde.Format;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

class SchemaAutoConfigurationTests {

	private static final String OPTIONS = "sluice.destinations.parcels.schema";

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	private final ApplicationContextRunner withoutRegistry = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(SchemaAutoConfiguration.class, SslAutoConfiguration.class))
		.withPropertyValues("sluice.destinations.parcels.format=json-schema");

	private final ApplicationContextRunner runner = this.withoutRegistry
		.withPropertyValues("sluice.schema-registry.url[0]=" + this.registry.url());

	@TempDir
	private Path folder;

	@Test
	void nothingIsAskedUntilARowIsWrittenAndLaterClientsShareTheAnswers() {
		this.runner.run((context) -> {
			Format<Parcel> writers = writers(context, null);
			assertThat(this.registry.requests()).isEmpty();
			assertThat(writers.serializer()).isNotSameAs(writers.serializer());
			writers.serializer().serialize("t", Parcel.SEVEN);
			writers.serializer().serialize("t", Parcel.SEVEN);
			assertThat(this.registry.requests()).hasSize(3);
		});
	}

	@Test
	void theApplicationsOwnClientIsUsed() {
		this.withoutRegistry.withBean(RegistryClient.class, this.registry::client)
			.run((context) -> write(context, null));
		assertThat(this.registry.subjects()).containsExactly("t-value");
	}

	@Test
	void aClusterWithItsOwnRegistryInheritsNoLoginAndTheOthersShareTheCommonOne() {
		this.registry.requireLogin("Bearer common");
		try (StubRegistry own = new StubRegistry()) {
			own.intercept((exchange) -> exchange.getRequestHeaders().containsKey("Authorization")
					? new StubRegistry.Reply(400, "") : null);
			this.runner
				.withPropertyValues("sluice.schema-registry.bearer-token=common",
						"sluice.clusters.coldStore.schema-registry.url=" + own.url())
				.run((context) -> {
					write(context, "coldStore");
					assertThat(this.registry.requests()).isEmpty();
					write(context, "other");
				});
			assertThat(own.subjects()).isEqualTo(this.registry.subjects()).hasSize(1);
		}
	}

	@Test
	void theLogicalClusterThePoolAndTheIgnoredRulesComeFromProperties() {
		this.registry.requireHeaders(Map.of("target-sr-cluster", "lsrc-1", "Confluent-Identity-Pool-Id", "pool-2"));
		StubRegistry.addRule(this.registry.add("t-value", "{}"), "domainRules", "CEL", "WRITE");
		this.runner
			.withPropertyValues("sluice.schema-registry.logical-cluster=lsrc-1",
					"sluice.schema-registry.identity-pool-id=pool-2", OPTIONS + ".ignore-rules=protect")
			.run((context) -> write(context, null));
		assertThat(this.registry.subjects()).hasSize(2);
	}

	@Test
	void anSslBundleAndAPasswordReachTheRegistry() throws Exception {
		try (StubRegistry secure = new StubRegistry(TestKeys.serverContext())) {
			secure.requireLogin("Basic YXBwOnB3");
			this.withoutRegistry
				.withPropertyValues("sluice.schema-registry.url=" + secure.url(), "sluice.schema-registry.username=app",
						"sluice.schema-registry.password=pw", "sluice.schema-registry.ssl.bundle=sr",
						"spring.ssl.bundle.jks.sr.truststore.location=" + TestKeys.STORE.toUri(),
						"spring.ssl.bundle.jks.sr.truststore.password=" + TestKeys.PASSWORD)
				.run((context) -> write(context, null));
			assertThat(secure.subjects()).containsExactly("t-value");
		}
	}

	@Test
	void aSchemaFileWithReferencesIsRegisteredAndEnforced() throws IOException {
		this.registry.add("weight", "{\"maximum\":30}");
		Path file = Files.writeString(this.folder.resolve("parcel.json"),
				"\uFEFF{\r\n\"title\": \"Päckchen\", \"properties\": {\"weight\": {\"$ref\": \"weight.json\"}}}\r\n");
		this.runner
			.withPropertyValues(OPTIONS + ".location=" + file.toUri(), OPTIONS + ".subject-strategy=topic-record",
					OPTIONS + ".references[0].name=weight.json", OPTIONS + ".references[0].subject=weight",
					OPTIONS + ".references[0].version=1")
			.run((context) -> assertThatExceptionOfType(SerializationException.class)
				.isThrownBy(() -> writers(context, null).serializer().serialize("t", Parcel.TOO_HEAVY))
				.withMessageContaining("$.weight"));
		assertThat(this.registry.subjects()).contains("t-Päckchen");
	}

	@Test
	void aSchemaFileInAnotherEncodingIsRefused() throws IOException {
		Path file = Files.writeString(this.folder.resolve("parcel.json"), "{\"enum\":[\"é\"]}",
				StandardCharsets.ISO_8859_1);
		assertRefused(this.runner.withPropertyValues(OPTIONS + ".location=" + file.toUri()), "in UTF-8");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|',
			textBlock = """
							sluice.destinations.parcels.schema.use-lastest=true | schema.use-lastest
							sluice.destinations.parcels.schema.location=classpath:absent.json | classpath:absent.json must be a readable file
							sluice.destinations.parcels.schema.subject-strategy=none | only a fallback
							sluice.destinations.parcels.schema.message=Parcel | The option message is for protobuf
							sluice.sources.orders.schema.validate=true | Set sluice.sources.orders.format to json-schema
					sluice.streams.clean.outputSchema.id=1 | Set sluice.streams.clean.output-format to json-schema
					sluice.schema-registry.passwort=x | schema-registry.passwort
							sluice.schema-registry.password=x | username and a password
							sluice.schema-registry.timeout=0 | timeout must be
							sluice.schema-registry.ssl.bundle=absent | 'absent'
							""")
	void aMistakeIsNamedBeforeAnyRow(String property, String expected) {
		assertRefused(this.runner.withPropertyValues(property), expected);
	}

	@Test
	void theFormatNeedsARegistryAndAnApplicationWithoutItDoesNot() {
		this.withoutRegistry.run((context) -> assertThat(context).hasNotFailed().doesNotHaveBean(RegistryClient.class));
		assertRefused(this.withoutRegistry, "sluice.schema-registry.url is missing");
	}

	@Test
	void aReaderRefusesOptionsThatWouldDoNothing() {
		this.runner.withPropertyValues(OPTIONS + ".use-latest=true")
			.run((context) -> assertThatExceptionOfType(SluiceConfigurationException.class).isThrownBy(
					() -> context.getBean("sluiceJsonSchemaFormat", FormatFactory.class).create(request(null, false)))
				.withMessageContaining("are for writing"));
	}

	private static void assertRefused(ApplicationContextRunner runner, String expected) {
		runner.run((context) -> assertThat((context.getStartupFailure() != null) ? context.getStartupFailure()
				: catchThrowable(() -> writers(context, null)))
			.hasStackTraceContaining(expected));
	}

	private static void write(ApplicationContext context, String cluster) {
		writers(context, cluster).serializer().serialize("t", Parcel.SEVEN);
	}

	private static Format<Parcel> writers(ApplicationContext context, String cluster) {
		return context.getBean("sluiceJsonSchemaFormat", FormatFactory.class).create(request(cluster, true));
	}

	private static Request request(String cluster, boolean writes) {
		return new Request(Parcel.class, JsonMapping.standard(), cluster, OPTIONS, writes);
	}

}
