package dev.sluice;

import java.util.stream.Stream;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

class ArchitectureTests {

	private static final JavaClasses classes = new ClassFileImporter()
		.withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
		.importPackages("dev.sluice");

	@ParameterizedTest
	@CsvSource(textBlock = """
			serde,  ''
			client, serde
			flow,   serde
			kafka,  flow client serde
			jdbc,   flow serde kafka client
			json,   flow serde
			schema, serde
			batch,  flow serde
			file,   flow serde
			internal, ''
			""")
	void aPackageUsesOnlyThoseBelowIt(String name, String allowed) {
		String[] others = Stream
			.of("serde", "client", "flow", "kafka", "jdbc", "json", "schema", "batch", "file", "autoconfigure")
			.filter((other) -> !other.equals(name) && !allowed.contains(other))
			.map(ArchitectureTests::tree)
			.toArray(String[]::new);
		noClasses().that()
			.resideInAPackage(tree(name))
			.should()
			.dependOnClassesThat()
			.resideInAnyPackage(others)
			.check(classes);
	}

	@Test
	void theEngineAndTheProcessorsKnowNoKafkaAndOfTheSerdesOnlyTheMapper() {
		noClasses().that()
			.resideInAnyPackage(tree("flow"), tree("json"))
			.should()
			.dependOnClassesThat()
			.haveNameMatching(
					"org\\.apache\\.kafka\\..*|dev\\.sluice\\.serde\\.(?!(JsonMapping|JsonCodec|JsonException|JsonShape.*|internal\\.JsonSyntax.*)$).*")
			.check(classes);
	}

	@Test
	void thePackagesOfFlowHaveNoCycleAndItsSpiUsesNothingInternal() {
		noClasses().that()
			.resideInAPackage("dev.sluice.flow")
			.should()
			.dependOnClassesThat()
			.resideInAPackage("dev.sluice.flow.*..")
			.check(classes);
		noClasses().that()
			.resideInAPackage("dev.sluice.flow.spi..")
			.should()
			.dependOnClassesThat()
			.resideInAPackage("dev.sluice..internal..")
			.check(classes);
	}

	@Test
	void connectorsUseOnlyWhatAnyConnectorCan() {
		noClasses().that()
			.resideInAnyPackage(tree("kafka"), tree("jdbc"), tree("file"), tree("json"), tree("autoconfigure"))
			.should()
			.dependOnClassesThat()
			.resideInAPackage("dev.sluice.flow.internal")
			.check(classes);
	}

	@Test
	void ofPackageJdbcOnlyTheOutboxKnowsKafka() {
		noClasses().that()
			.resideInAPackage(tree("jdbc"))
			.and()
			.doNotHaveSimpleName("Outbox")
			.should()
			.dependOnClassesThat()
			.resideInAnyPackage(tree("kafka"), tree("client"), "org.apache.kafka..")
			.check(classes);
	}

	@Test
	void theMainAutoConfigurationKnowsNoneOfTheOthers() {
		noClasses().that()
			.resideInAPackage("dev.sluice.autoconfigure")
			.should()
			.dependOnClassesThat()
			.haveNameMatching("dev\\.sluice\\.autoconfigure\\.(?!internal)\\w+\\..*")
			.check(classes);
	}

	@Test
	void mostOfTheLibraryWorksWithoutSpring() {
		noClasses().that()
			.resideOutsideOfPackages(tree("autoconfigure"), tree("jdbc"), tree("batch"))
			// SpEL's parser is optional, and loaded only for an expression.
			.and()
			.haveNameNotMatching(".*\\.json\\.Expression(Parser|Compiler).*")
			.should()
			.dependOnClassesThat()
			.resideInAPackage("org.springframework..")
			.check(classes);
	}

	@Test
	void kafkasInternalsAreLeftAlone() {
		noClasses().should()
			.dependOnClassesThat()
			.haveNameMatching("org\\.apache\\.kafka\\..*\\.internals?\\..*")
			.check(classes);
	}

	@Test
	void jackson3StaysBehindItsSeam() {
		noClasses().that()
			.haveNameNotMatching(".*Jackson3.*")
			.should()
			.dependOnClassesThat()
			.resideInAPackage("tools.jackson..")
			.check(classes);
	}

	@Test
	void everyPackageIsNullMarked() {
		assertThat(classes).allSatisfy(
				(type) -> assertThat(type.getPackage().isAnnotatedWith(NullMarked.class)).as(type.getPackageName())
					.isTrue());
	}

	private static String tree(String name) {
		return "dev.sluice." + name + "..";
	}

}
