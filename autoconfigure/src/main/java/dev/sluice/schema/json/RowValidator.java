package dev.sluice.schema.json;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.regex.JDKRegularExpressionFactory;
import com.networknt.schema.regex.RegularExpression;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.serde.JsonException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * Checks rows against one schema. Thread-safe.
 */
final class RowValidator {

	private static final int MAX_EXPONENT = 1000;

	/** Keywords whose messages quote a name from the row. */
	private static final Set<String> ABOUT_NAMES = Set.of("additionalProperties", "unevaluatedProperties",
			"propertyNames", "false", "notAllowed");

	private final Schema schema;

	private final @Nullable StructureCheck structureCheck;

	private final Set<String> declaredNames = new HashSet<>();

	private RowValidator(ResolvedSchema resolved) {
		SchemaRegistryConfig config = SchemaRegistryConfig.builder()
			.locale(Locale.ENGLISH)
			.regularExpressionFactory(RowValidator::pattern)
			.build();
		SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7,
				(builder) -> builder.schemaRegistryConfig(config)
					.dialectRegistry(SilentDateTimeFormat.dialects())
					.schemaLoader(new ReferenceLoader(resolved.references())));
		try {
			JsonNode tree = load(resolved.text(), "it", schemas);
			resolved.references().forEach((name, other) -> load(other, "its reference '" + name + "'", schemas));
			this.schema = schemas.getSchema(SchemaLocation.of(ReferenceLoader.BASE_IRI + "_"), tree);
			this.schema.initializeValidators();
			this.structureCheck = StructureCheck.of(tree);
		}
		catch (RuntimeException ex) {
			throw unusable(ex);
		}
	}

	static RowValidator of(ResolvedSchema schema) {
		return schema.compiled(RowValidator.class, RowValidator::new);
	}

	private JsonNode load(String text, String what, SchemaRegistry schemas) {
		JsonNode tree = JsonSchemaText.parseSchema(text);
		checkAgainstItsDraft(tree, what, schemas);
		collectDeclaredNames(tree);
		return tree;
	}

	private void collectDeclaredNames(JsonNode schema) {
		schema.path("properties").fieldNames().forEachRemaining(this.declaredNames::add);
		schema.forEach(this::collectDeclaredNames);
	}

	// A mistake such as "type": "Object" would otherwise make every row a bad record.
	private static void checkAgainstItsDraft(JsonNode tree, String what, SchemaRegistry schemas) {
		String draft = schemas.getDialect(tree.path("$schema").asText(SpecificationVersion.DRAFT_7.getDialectId()))
			.getId();
		List<Error> errors = schemas.getSchema(SchemaLocation.of(draft))
			.validate(tree, (ExecutionContext context) -> context
				.executionConfig((options) -> options.formatAssertionsEnabled(false)));
		if (!errors.isEmpty()) {
			throw new SchemaException(
					what + " breaks the rules of " + draft + " at " + describe(errors, (name) -> true));
		}
	}

	// RE2 takes linear time. Only a pattern that it cannot compile, such as one with
	// look-ahead, goes to the JDK.
	private static RegularExpression pattern(String regex) {
		try {
			com.google.re2j.Pattern linear = com.google.re2j.Pattern.compile(regex);
			return (text) -> linear.matcher(text).find();
		}
		catch (PatternSyntaxException ex) {
			return JDKRegularExpressionFactory.getInstance().getRegularExpression(regex);
		}
	}

	/**
	 * Checks a row, and may change its tree. Keys can be data, so a message shows only
	 * those that the schema or the row's class declares.
	 */
	void check(JsonNode row, String schemaName, Predicate<String> declaredByClass) {
		List<Error> errors;
		try {
			JsonNode safe = withSafeNumbers(row);
			errors = passesStructureCheck(safe) ? List.of() : validate(safe);
		}
		catch (StackOverflowError ex) {
			throw new SerializationException("The row cannot be checked against " + schemaName
					+ ": a pattern or a $ref of the schema recurses too deeply on it");
		}
		if (!errors.isEmpty()) {
			throw new SerializationException("The row does not fit " + schemaName + " at "
					+ describe(errors, declaredByClass.or(this.declaredNames::contains)));
		}
	}

	boolean passesStructureCheck(JsonNode row) {
		return this.structureCheck != null && this.structureCheck.passes(row);
	}

	List<Error> validate(JsonNode row) {
		try {
			return this.schema.validate(row);
		}
		catch (SchemaException ex) {
			throw unusable(ex);
		}
		catch (RuntimeException ex) {
			// Its message may quote the value, so it is not the cause.
			throw new SerializationException("The validator threw " + ex.getClass().getName() + " on the row");
		}
	}

	// The validator expands 1e999999999 into gigabytes of digits, and compares 1e64 with
	// the bounds of an integer as a long, which overflows.
	private static JsonNode withSafeNumbers(JsonNode node) {
		if (node instanceof ObjectNode object) {
			object.properties().forEach((property) -> property.setValue(withSafeNumbers(property.getValue())));
		}
		else if (node instanceof ArrayNode array) {
			for (int i = 0; i < array.size(); i++) {
				array.set(i, withSafeNumbers(array.get(i)));
			}
		}
		else if (node.isBigDecimal()) {
			if (Math.abs((long) node.decimalValue().scale()) > MAX_EXPONENT) {
				throw new SerializationException(
						"The row cannot be validated: a number has an exponent beyond " + MAX_EXPONENT);
			}
			if (!node.canConvertToLong() && node.canConvertToExactIntegral()) {
				return BigIntegerNode.valueOf(node.bigIntegerValue());
			}
		}
		return node;
	}

	private static String describe(List<Error> errors, Predicate<String> mayBeShown) {
		// Of the alternatives in an anyOf, the one with the deepest error is most
		// likely the intended one.
		Error error = errors.stream()
			.max(Comparator.comparingInt((Error each) -> each.getInstanceLocation().getNameCount())
				.thenComparing((each) -> !"type".equals(each.getKeyword())))
			.orElseThrow();
		Stream<Object> path = IntStream.range(0, error.getInstanceLocation().getNameCount())
			.mapToObj(error.getInstanceLocation()::getElement);
		if (ABOUT_NAMES.contains(error.getKeyword())) {
			return pathText(Stream.concat(path, Stream.ofNullable(error.getProperty())), mayBeShown)
					+ ": the schema does not allow this property";
		}
		return pathText(path, mayBeShown) + ": " + error.getMessage();
	}

	private static String pathText(Stream<Object> steps, Predicate<String> mayBeShown) {
		return JsonException
			.path(steps.map((step) -> (step instanceof String name && !mayBeShown.test(name)) ? "*" : step).toList());
	}

	private static InvalidConfigurationException unusable(RuntimeException ex) {
		Throwable root = ex;
		while (root.getCause() != null) {
			root = root.getCause();
		}
		return new InvalidConfigurationException("The JSON Schema cannot be used: " + root.getMessage(), ex);
	}

}
