package dev.sluice.schema.json;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import org.jspecify.annotations.Nullable;

/**
 * A fast path in front of the validator, which takes several times as long. It exists
 * only for a schema whose draft and every keyword are on the list in
 * {@link #isSupported}, as those of a generated schema are. It can pass a row, but never
 * refuses one: the validator decides about every row that it does not pass. Thread-safe.
 */
final class StructureCheck {

	private static final Pattern DRAFT = Pattern.compile(
			"http://json-schema\\.org/draft-0[467]/schema#?|https://json-schema\\.org/draft/20(19-09|20-12)/schema");

	private static final Pattern LOCAL_REFERENCE = Pattern.compile("#(/(definitions|\\$defs)/[\\w.()-]+)?");

	private final List<Predicate<JsonNode>> rules = new ArrayList<>();

	private final Set<JsonNodeType> types = EnumSet.allOf(JsonNodeType.class);

	private boolean allowsFractions = true;

	private @Nullable StructureCheck referenced;

	private StructureCheck() {
	}

	/**
	 * Compiles a schema that has passed its draft's meta-schema.
	 * @return the check, or null if the schema has anything that is not on the list
	 */
	static @Nullable StructureCheck of(JsonNode schema) {
		boolean knownDraft = !schema.has("$schema") || DRAFT.matcher(schema.get("$schema").asText()).matches();
		return (knownDraft && isSupported(schema, schema, true))
				? new Compiler(schema, new IdentityHashMap<>()).compile(schema) : null;
	}

	private static boolean isSupported(JsonNode schema, JsonNode root, boolean isRoot) {
		Predicate<JsonNode> nested = (each) -> isSupported(each, root, false);
		return schema.isBoolean() || (schema.isObject() && schema.propertyStream().allMatch((keyword) -> {
			JsonNode argument = keyword.getValue();
			return switch (keyword.getKey()) {
				case "title", "description", "default", "examples", "$comment", "type", "required", "enum" -> true;
				// In a subschema, these would change the draft or the base of references.
				case "$schema", "$id" -> isRoot;
				case "items", "additionalProperties" -> nested.test(argument);
				case "properties", "definitions", "oneOf", "anyOf" -> all(argument, nested);
				// The meta-schemas of the older drafts do not look into $defs.
				case "$defs" -> root.path("$schema").asText().contains("/draft/20") && all(argument, nested);
				case "$ref" ->
					LOCAL_REFERENCE.matcher(argument.asText()).matches() && !resolve(root, argument).isMissingNode();
				default -> false;
			};
		}));
	}

	private static JsonNode resolve(JsonNode root, JsonNode reference) {
		return root.at(reference.asText().substring(1));
	}

	/** Tells whether a value is certain to be valid. */
	boolean passes(JsonNode value) {
		if (!this.types.contains(value.getNodeType()) || (!this.allowsFractions && value.isFloatingPointNumber())) {
			return false;
		}
		for (int i = 0; i < this.rules.size(); i++) {
			if (!this.rules.get(i).test(value)) {
				return false;
			}
		}
		return this.referenced == null || this.referenced.passes(value);
	}

	// Older drafts ignore the keywords beside a $ref, so those cannot rule a value out.
	private boolean mayBeValid(JsonNode value) {
		return (this.referenced != null) ? this.referenced.mayBeValid(value) : this.types.contains(value.getNodeType());
	}

	private static boolean passesExactlyOne(List<StructureCheck> choices, JsonNode value) {
		StructureCheck only = null;
		for (StructureCheck choice : choices) {
			if (choice.mayBeValid(value)) {
				if (only != null) {
					return false;
				}
				only = choice;
			}
		}
		return only != null && only.passes(value);
	}

	private static boolean all(Iterable<JsonNode> values, Predicate<JsonNode> rule) {
		for (JsonNode value : values) {
			if (!rule.test(value)) {
				return false;
			}
		}
		return true;
	}

	private record PropertiesRule(Map<String, StructureCheck> named,
			StructureCheck additional) implements Predicate<JsonNode> {

		@Override
		public boolean test(JsonNode value) {
			for (Map.Entry<String, JsonNode> member : value.properties()) {
				if (!this.named.getOrDefault(member.getKey(), this.additional).passes(member.getValue())) {
					return false;
				}
			}
			return true;
		}

	}

	private record Compiler(JsonNode root, Map<JsonNode, StructureCheck> compiled) {

		StructureCheck compile(JsonNode schema) {
			StructureCheck check = this.compiled.get(schema);
			if (check == null) {
				check = new StructureCheck();
				this.compiled.put(schema, check);
				addRules(check, schema);
			}
			return check;
		}

		private void addRules(StructureCheck check, JsonNode schema) {
			if (schema.isBoolean() && !schema.booleanValue()) {
				check.types.clear();
			}
			schema.forEachEntry((keyword, argument) -> addRule(check, keyword, argument));
			if (schema.has("properties") || schema.has("additionalProperties")) {
				Map<String, StructureCheck> named = new HashMap<>();
				schema.path("properties").forEachEntry((name, member) -> named.put(name, compile(member)));
				check.rules.add(new PropertiesRule(named, compile(
						schema.has("additionalProperties") ? schema.get("additionalProperties") : BooleanNode.TRUE)));
			}
		}

		private void addRule(StructureCheck check, String keyword, JsonNode argument) {
			switch (keyword) {
				case "type" -> setTypes(check, argument.isArray()
						? argument.valueStream().map(JsonNode::asText).toList() : List.of(argument.asText()));
				case "required" ->
					check.rules.add((value) -> !value.isObject() || all(argument, (name) -> value.has(name.asText())));
				// Comparing numbers, arrays and objects is left to the validator.
				case "enum" -> check.rules.add(Set.copyOf(
						argument.valueStream().filter((each) -> each.isTextual() || each.isNull()).toList())::contains);
				case "items" -> {
					StructureCheck items = compile(argument);
					check.rules.add((value) -> !value.isArray() || all(value, items::passes));
				}
				case "oneOf", "anyOf" -> {
					List<StructureCheck> choices = argument.valueStream().map(this::compile).toList();
					check.rules.add((value) -> passesExactlyOne(choices, value));
				}
				case "$ref" -> check.referenced = compile(resolve(this.root, argument));
				default -> {
				}
			}
		}

		private static void setTypes(StructureCheck check, List<String> types) {
			check.types.removeIf((type) -> !types.contains(type.name().toLowerCase(Locale.ROOT))
					&& !(type == JsonNodeType.NUMBER && types.contains("integer")));
			check.allowsFractions = types.contains("number");
		}

	}

}
