package dev.sluice.schema;

import java.util.List;
import java.util.Set;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.errors.InvalidConfigurationException;

/**
 * The enabled data contract rules of a schema, such as field encryption. Sluice runs no
 * rules. Going on without one would write plain text or read cipher text, so it is an
 * error.
 *
 * @param rules the rules
 */
record ContractRules(List<Rule> rules) {

	/**
	 * Migration rules run only in a reader that asks for another version than was
	 * written.
	 */
	private static final String MIGRATIONS = "migrationRules";

	/** Reads the {@code ruleSet} of a schema in the registry's response. */
	static ContractRules of(JsonNode schema) {
		return new ContractRules(schema.path("ruleSet")
			.propertyStream()
			.filter((group) -> !group.getKey().equals(MIGRATIONS))
			.flatMap((group) -> group.getValue().valueStream())
			.filter((rule) -> !rule.path("disabled").asBoolean())
			.map((rule) -> new Rule(rule.path("name").asText(), rule.path("type").asText(), rule.path("mode").asText()))
			.toList());
	}

	void refuseForWriting(String owner, Set<String> ignored) {
		refuse(owner, ignored, "READ", "write");
	}

	void refuseForReading(String owner, Set<String> ignored) {
		refuse(owner, ignored, "WRITE", "read");
	}

	// A mode that is missing or unknown counts for both directions.
	private void refuse(String owner, Set<String> ignored, String otherMode, String verb) {
		for (Rule rule : this.rules) {
			if (!rule.mode().equals(otherMode) && !ignored.contains(rule.name())) {
				throw new InvalidConfigurationException(("Cannot " + verb + " with " + owner + ": it has the "
						+ rule.type() + " rule '" + rule.name() + "', and Sluice does not run data contract rules. "
						+ "Use Confluent's serde for this topic. To " + verb
						+ " without the rule, name it in the option ignore-rules")
					.replaceAll("\\p{Cntrl}", " "));
			}
		}
	}

	record Rule(String name, String type, String mode) {
	}

}
