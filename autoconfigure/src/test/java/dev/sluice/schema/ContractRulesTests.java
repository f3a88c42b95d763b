package dev.sluice.schema;

import java.util.List;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.schema.StubRegistry.Reply;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static dev.sluice.schema.StubRegistry.addRule;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

class ContractRulesTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void noWayOfChoosingTheSchemaWritesPlainTextToASubjectThatEncrypts() {
		this.registry.add("t-value", "{}");
		addRule(this.registry.add("t-value", "{\"title\":\"2\"}"), "domainRules", "ENCRYPT", "WRITEREAD");
		for (JsonSchemaFormat<Parcel> way : List.of(format(), format().useLatest(true), format().schemaId(1),
				format().schemaId(2), format().schema("{}").register(false), format().schema(Parcel.SCHEMA),
				format().useLatest(true).validateWrites(false).idInHeader(true))) {
			assertRefused(way);
		}
		assertThat(this.registry.subjects()).as("No version without the rule is registered").hasSize(2);
	}

	@Test
	void theRuleOfAnEarlierVersionHoldsForWhoeverWritesWithThatVersion() {
		addRule(this.registry.add("t-value", "{}"), "domainRules", "ENCRYPT", "WRITEREAD");
		this.registry.add("t-value", Parcel.SCHEMA);
		List.of(format().schemaId(1), format().schema("{}"), format().schema("{}").register(false))
			.forEach(ContractRulesTests::assertRefused);
		assertThat(write(format().useLatest(true))).isNotEmpty();
	}

	@Test
	void aRuleThatTheRegistryAddsToANewSchemaIsFoundWhenItAnswersWithTheIdAlone() {
		this.registry.intercept((exchange) -> {
			if (!exchange.getRequestMethod().equals("POST")) {
				return null;
			}
			addRule(this.registry.add("t-value", "{}"), "domainRules", "ENCRYPT", "WRITEREAD");
			return new Reply(200, "{\"id\":1}");
		});
		assertRefused(format());
	}

	@Test
	void aNewSchemaThatAReplicaDoesNotHaveYetIsAnOutage() {
		this.registry
			.intercept((exchange) -> exchange.getRequestMethod().equals("POST") ? new Reply(200, "{\"id\":1}") : null);
		assertThatExceptionOfType(RegistryUnavailableException.class).isThrownBy(() -> write(format()));
	}

	@ParameterizedTest
	@CsvSource(textBlock = """
			domainRules,    ENCRYPT,         WRITEREAD, false, true,  true
			domainRules,    ENCRYPT,         WRITEREAD, true,  false, false
			encodingRules,  ENCRYPT_PAYLOAD, WRITEREAD, false, true,  true
			domainRules,    CEL,             WRITE,     false, true,  false
			domainRules,    CEL_FIELD,       READ,      false, false, true
			migrationRules, JSONATA,         UPGRADE,   false, false, false
			futureRules,    OTHER,           '',        false, true,  true
			""")
	void aRuleStopsTheDirectionsThatWouldRunItUnlessItIsIgnoredByName(String group, String type, String mode,
			boolean disabled, boolean stopsWrites, boolean stopsReads) {
		ObjectNode schema = this.registry.add("t-value", "{}");
		addRule(schema, group, type, mode).put("disabled", disabled);
		JsonSchemaFormat<Parcel> ignoring = format().useLatest(true).validateReads(true).ignoreRules("protect");
		byte[] record = write(ignoring);
		assertThat(ignoring.deserializer().deserialize("t", record)).isEqualTo(Parcel.SEVEN);
		assertOutcome(catchThrowable(() -> write(format().useLatest(true).ignoreRules("another"))), stopsWrites, type);
		assertOutcome(catchThrowable(() -> format().validateReads(true).deserializer().deserialize("t", record)),
				stopsReads, type);
	}

	private static void assertOutcome(Throwable thrown, boolean refused, String type) {
		if (refused) {
			assertThat(thrown).isInstanceOf(InvalidConfigurationException.class)
				.hasMessageContaining(type + " rule 'protect'");
		}
		else {
			assertThat(thrown).isNull();
		}
	}

	private static void assertRefused(JsonSchemaFormat<Parcel> format) {
		assertOutcome(catchThrowable(() -> write(format)), true, "ENCRYPT");
	}

	private JsonSchemaFormat<Parcel> format() {
		return JsonSchemaFormat.of(this.registry.client(), Parcel.class);
	}

	private static byte[] write(JsonSchemaFormat<Parcel> format) {
		return format.serializer().serialize("t", Parcel.SEVEN);
	}

}
