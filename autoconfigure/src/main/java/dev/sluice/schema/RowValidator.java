package dev.sluice.schema;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.AbsoluteIri;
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
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import dev.sluice.serde.JsonException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;

/**
 * Checks rows against one schema. Thread-safe.
 */
final class RowValidator {

	private static final String BASE = "registry://schemas/";

	private static final int MAX_EXPONENT = 1000;

	/** Keywords whose messages quote a name from the row. */
	private static final Set<String> ABOUT_NAMES = Set.of("additionalProperties", "unevaluatedProperties",
			"propertyNames", "false");

	private final Schema schema;

	private final Outline outline;

	RowValidator(SchemaText text, Map<String, SchemaText> references) {
		SchemaRegistryConfig config = SchemaRegistryConfig.builder()
			.locale(Locale.ENGLISH)
			.regularExpressionFactory(RowValidator::pattern)
			.build();
		SchemaRegistry schemas = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7,
				(builder) -> builder.schemaRegistryConfig(config).schemaLoader(new ReferencesOnly(references)));
		try {
			checkAgainstItsDraft(text, "it", schemas);
			references.forEach((name, other) -> checkAgainstItsDraft(other, "its reference '" + name + "'", schemas));
			JsonNode tree = text.tree();
			this.schema = schemas.getSchema(SchemaLocation.of(BASE + "_"), tree);
			this.schema.initializeValidators();
			this.outline = Outline.of(tree);
		}
		catch (RuntimeException ex) {
			throw unusable(ex);
		}
	}

	// A slip such as "type": "Object" would otherwise make every row a bad record.
	private static void checkAgainstItsDraft(SchemaText text, String what, SchemaRegistry schemas) {
		JsonNode tree = text.tree();
		String draft = schemas.getDialect(tree.path("$schema").asText(SpecificationVersion.DRAFT_7.getDialectId()))
			.getId();
		List<Error> errors = schemas.getSchema(SchemaLocation.of(draft))
			.validate(tree, (ExecutionContext context) -> context
				.executionConfig((options) -> options.formatAssertionsEnabled(false)));
		if (!errors.isEmpty()) {
			throw new SchemaException(what + " breaks the rules of " + draft + " at " + describe(errors));
		}
	}

	// RE2 takes linear time on any text. Only what it lacks, such as look-ahead,
	// backtracks.
	private static RegularExpression pattern(String regex) {
		try {
			com.google.re2j.Pattern linear = com.google.re2j.Pattern.compile(regex);
			return (text) -> linear.matcher(text).find();
		}
		catch (PatternSyntaxException ex) {
			return JDKRegularExpressionFactory.getInstance().getRegularExpression(regex);
		}
	}

	/** Checks a tree of the caller's own, which it may change. */
	void check(JsonNode row, SchemaId id) {
		List<Error> errors;
		try {
			JsonNode safe = withSafeNumbers(row);
			errors = this.outline.surelyFits(safe) ? List.of() : this.schema.validate(safe);
		}
		catch (SchemaException ex) {
			throw unusable(ex);
		}
		catch (StackOverflowError ex) {
			throw new SerializationException("The row cannot be checked against " + id
					+ ": a pattern or a $ref of the schema recurses too deeply on it");
		}
		if (!errors.isEmpty()) {
			throw new SerializationException("The row does not fit " + id + " at " + describe(errors));
		}
	}

	// The validator spells 1e999999999 out, in gigabytes, and compares 1e64 with the
	// bounds of an integer as a long, which overflows.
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

	private static String describe(List<Error> errors) {
		// Of the alternatives in an anyOf, the one that got furthest was meant.
		Error error = errors.stream()
			.max(Comparator.comparingInt((Error each) -> each.getInstanceLocation().getNameCount())
				.thenComparing((each) -> !"type".equals(each.getKeyword())))
			.orElseThrow();
		Stream<Object> path = IntStream.range(0, error.getInstanceLocation().getNameCount())
			.mapToObj(error.getInstanceLocation()::getElement);
		if (ABOUT_NAMES.contains(error.getKeyword())) {
			return JsonException.path(Stream.concat(path, Stream.ofNullable(error.getProperty())).toList())
					+ ": the schema does not allow this property";
		}
		return JsonException.path(path.toList()) + ": " + error.getMessage();
	}

	private static InvalidConfigurationException unusable(RuntimeException ex) {
		Throwable root = ex;
		while (root.getCause() != null) {
			root = root.getCause();
		}
		return new InvalidConfigurationException("The JSON Schema cannot be used: " + root.getMessage(), ex);
	}

	/**
	 * Gives a schema its registered references and the drafts' own meta-schemas, which
	 * the validator's jar holds. It opens no URL, no file and no other resource.
	 */
	private static final class ReferencesOnly extends SchemaLoader {

		private static final Pattern META_SCHEMA = Pattern
			.compile("https?://json-schema\\.org/draft(-0[467]/schema|/20(19-09|20-12)/(schema|meta/[a-z-]+))#?");

		private final Map<String, SchemaText> references;

		ReferencesOnly(Map<String, SchemaText> references) {
			super(List.of(), List.of());
			this.references = references;
		}

		@Override
		public InputStreamSource getSchemaResource(AbsoluteIri iri) {
			String wanted = iri.toString();
			if (META_SCHEMA.matcher(wanted).matches()) {
				return super.getSchemaResource(iri);
			}
			// A relative name arrives resolved against the $id of the schema that uses
			// it.
			return this.references.entrySet()
				.stream()
				.filter((reference) -> isResolvedFrom(wanted, reference.getKey()))
				.max(Comparator.comparingInt((reference) -> reference.getKey().length()))
				.map((reference) -> reference.getValue().json().getBytes(StandardCharsets.UTF_8))
				.<InputStreamSource>map((json) -> () -> new ByteArrayInputStream(json))
				.orElseThrow(() -> new SchemaException("it names '" + wanted.replace(BASE, "")
						+ "', which is not among its references in the registry. No URL or file is ever fetched"));
		}

		private static boolean isResolvedFrom(String iri, String name) {
			String tail = name.replaceFirst("^[./]*/", "");
			return iri.equals(name) || iri.endsWith("/" + tail) || iri.endsWith(":" + tail);
		}

	}

}
