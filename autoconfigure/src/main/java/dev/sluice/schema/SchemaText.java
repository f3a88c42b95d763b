package dev.sluice.schema;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * A schema as the registry stores it.
 *
 * @param type the registry's name for its language, such as JSON or AVRO
 * @param text the schema
 * @param references the other schemas that it refers to
 */
record SchemaText(String type, String text, List<SchemaReference> references) {

	private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

	/**
	 * Qualifies the references with the context of the subject that holds this schema, as
	 * {@code :.prod:} in {@code :.prod:orders-value}. One that names a context keeps it.
	 */
	SchemaText inContextOf(@Nullable String subject) {
		String context = contextOf(subject);
		if (context.isEmpty()) {
			return this;
		}
		return new SchemaText(this.type, this.text,
				this.references.stream()
					.map((each) -> CONTEXT.matcher(each.subject()).lookingAt() ? each
							: new SchemaReference(each.name(), context + each.subject(), each.version()))
					.toList());
	}

	/** Returns the context that a subject starts with, or an empty string. */
	static String contextOf(@Nullable String subject) {
		Matcher context = CONTEXT.matcher((subject != null) ? subject : "");
		return context.lookingAt() ? context.group() : "";
	}

	/**
	 * Returns a sentence that names the format for this type of schema, if there is one.
	 */
	String formatAdvice() {
		return switch (this.type) {
			case "JSON" -> ". Use the json-schema format";
			case "AVRO" -> ". Use the avro format";
			case "PROTOBUF" -> ". Use the protobuf format";
			default -> "";
		};
	}

}
