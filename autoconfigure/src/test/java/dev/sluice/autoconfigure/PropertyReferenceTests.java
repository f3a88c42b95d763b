package dev.sluice.autoconfigure;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keeps docs/properties.md and the metadata for IDEs in step with the code.
 */
class PropertyReferenceTests {

	private static final Path METADATA = Path.of("target/classes/META-INF/spring-configuration-metadata.json");

	private static final Pattern ROW = Pattern.compile("\\| `([a-z.-]+)` \\|.*");

	private static final Pattern PREFIX = Pattern.compile("`(sluice[^`]*)`");

	private final JsonNode metadata = new ObjectMapper().readTree(METADATA.toFile());

	PropertyReferenceTests() throws IOException {
	}

	@Test
	void theReferenceListsEveryPropertyAndNoOther() throws Exception {
		Set<String> documented = new TreeSet<>();
		List<String> prefixes = List.of();
		for (String line : Files.readAllLines(Path.of("../docs/properties.md"))) {
			Matcher row = ROW.matcher(line);
			if (line.startsWith("Under `")) {
				prefixes = PREFIX.matcher(line)
					.results()
					.map((prefix) -> prefix.group(1).replace("<name>", "*"))
					.toList();
			}
			else if (row.matches()) {
				prefixes.forEach((prefix) -> documented.add(prefix + "." + row.group(1)));
			}
		}
		assertThat(documented).containsExactlyInAnyOrderElementsOf(properties());
	}

	@Test
	void everyPropertyHasADescriptionAndEveryHintAProperty() throws Exception {
		assertThat(this.metadata.path("properties")).allSatisfy(
				(property) -> assertThat(property.path("description").asText()).as(property.toString()).isNotBlank());
		assertThat(this.metadata.path("hints"))
			.extracting((hint) -> hint.path("name").asText().replace("processors.*.generator", "processors"))
			.isNotEmpty()
			.isSubsetOf(properties());
	}

	/** The metadata stops at a map, where IDEs go on by the type of its values. */
	private Set<String> properties() throws ClassNotFoundException {
		Set<String> names = new TreeSet<>();
		for (JsonNode property : this.metadata.path("properties")) {
			Matcher map = Pattern.compile("java.util.Map<java.lang.String,(dev.sluice.*)>")
				.matcher(property.path("type").asText());
			String name = property.path("name").asText();
			if (map.matches()) {
				expand(name + ".*", Class.forName(map.group(1)), names);
			}
			else if (name.startsWith("sluice.")) {
				names.add(name);
			}
		}
		return names;
	}

	private static void expand(String name, Class<?> type, Set<String> names) {
		if (!type.isRecord()) {
			names.add(name);
			return;
		}
		for (RecordComponent component : type.getRecordComponents()) {
			expand(name + "." + DataObjectPropertyName.toDashedForm(component.getName()), component.getType(), names);
		}
	}

}
