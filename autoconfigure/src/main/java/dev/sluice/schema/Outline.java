package dev.sluice.schema;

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
 * Lets a row pass without the validator, which takes several times as long, where a
 * schema speaks only of structure, as a class's does. It never refuses a row: in any
 * doubt, such as at another keyword, the validator decides. Thread-safe once made.
 */
final class Outline {

	private static final Set<String> NOTES = Set.of("title", "description", "default", "examples", "$comment",
			"definitions", "$defs");

	private static final Pattern DEFINITION = Pattern.compile("#(/(definitions|\\$defs)/[\\w.()-]+)?");

	private final List<Predicate<JsonNode>> rules = new ArrayList<>();

	private final Set<JsonNodeType> kinds = EnumSet.allOf(JsonNodeType.class);

	private boolean fractions = true;

	private @Nullable Outline target;

	private Outline() {
	}

	/** Takes a schema that keeps the rules of its draft. */
	static Outline of(JsonNode schema) {
		return new Builder(schema, new IdentityHashMap<>()).outline(schema);
	}

	boolean surelyFits(JsonNode value) {
		if (!this.kinds.contains(value.getNodeType()) || (!this.fractions && value.isFloatingPointNumber())) {
			return false;
		}
		for (int i = 0; i < this.rules.size(); i++) {
			if (!this.rules.get(i).test(value)) {
				return false;
			}
		}
		return this.target == null || this.target.surelyFits(value);
	}

	// Older drafts ignore what stands beside a reference.
	private boolean mayFit(JsonNode value) {
		return (this.target != null) ? this.target.mayFit(value) : this.kinds.contains(value.getNodeType());
	}

	private static boolean fitsOnlyOne(List<Outline> choices, JsonNode value) {
		Outline only = null;
		for (Outline choice : choices) {
			if (choice.mayFit(value)) {
				if (only != null) {
					return false;
				}
				only = choice;
			}
		}
		return only != null && only.surelyFits(value);
	}

	private static boolean all(Iterable<JsonNode> values, Predicate<JsonNode> rule) {
		for (JsonNode value : values) {
			if (!rule.test(value)) {
				return false;
			}
		}
		return true;
	}

	private record Members(Map<String, Outline> named, Outline others) implements Predicate<JsonNode> {

		@Override
		public boolean test(JsonNode value) {
			for (Map.Entry<String, JsonNode> member : value.properties()) {
				if (!this.named.getOrDefault(member.getKey(), this.others).surelyFits(member.getValue())) {
					return false;
				}
			}
			return true;
		}

	}

	private record Builder(JsonNode root, Map<JsonNode, Outline> known) {

		Outline outline(JsonNode schema) {
			Outline outline = this.known.get(schema);
			if (outline == null) {
				outline = new Outline();
				this.known.put(schema, outline);
				fill(outline, schema);
			}
			return outline;
		}

		private void fill(Outline outline, JsonNode schema) {
			if (!(schema.isObject() || schema.booleanValue()) || !schema.propertyStream()
				.allMatch((keyword) -> add(outline, schema, keyword.getKey(), keyword.getValue()))) {
				outline.kinds.addAll(EnumSet.allOf(JsonNodeType.class));
				outline.target = null;
				outline.rules.add(0, (value) -> false);
			}
			else if (schema.has("properties") || schema.has("additionalProperties")) {
				Map<String, Outline> named = new HashMap<>();
				schema.path("properties").forEachEntry((name, member) -> named.put(name, outline(member)));
				outline.rules.add(new Members(named, outline(
						schema.has("additionalProperties") ? schema.get("additionalProperties") : BooleanNode.TRUE)));
			}
		}

		/** Says whether the keyword is understood. */
		@SuppressWarnings("ReferenceEquality") // Only the root may name a draft or a
												// base.
		private boolean add(Outline outline, JsonNode schema, String keyword, JsonNode argument) {
			switch (keyword) {
				case "type" -> setTypes(outline, argument.isArray()
						? argument.valueStream().map(JsonNode::asText).toList() : List.of(argument.asText()));
				case "required" -> outline.rules
					.add((value) -> !value.isObject() || all(argument, (name) -> value.has(name.asText())));
				case "enum" -> outline.rules.add(Set.copyOf(
						argument.valueStream().filter((each) -> each.isTextual() || each.isNull()).toList())::contains);
				case "items" -> {
					Outline items = outline(argument);
					outline.rules.add((value) -> !value.isArray() || all(value, items::surelyFits));
				}
				case "oneOf", "anyOf" -> {
					List<Outline> choices = argument.valueStream().map(this::outline).toList();
					outline.rules.add((value) -> fitsOnlyOne(choices, value));
				}
				case "$ref" -> {
					outline.target = DEFINITION.matcher(argument.asText()).matches()
							? outline(this.root.at(argument.asText().substring(1))) : null;
					return outline.target != null;
				}
				case "properties", "additionalProperties" -> {
				}
				default -> {
					return NOTES.contains(keyword)
							|| (schema == this.root && Set.of("$schema", "$id").contains(keyword));
				}
			}
			return true;
		}

		private static void setTypes(Outline outline, List<String> types) {
			outline.kinds.removeIf((kind) -> !types.contains(kind.name().toLowerCase(Locale.ROOT))
					&& !(kind == JsonNodeType.NUMBER && types.contains("integer")));
			outline.fractions = types.contains("number");
		}

	}

}
