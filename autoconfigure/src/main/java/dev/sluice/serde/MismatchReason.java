package dev.sluice.serde;

import java.lang.invoke.MethodType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

/**
 * Says why a JSON value does not fit a class, without quoting it.
 */
final class MismatchReason {

	static final String OUT_OF_RANGE = "it is out of range";

	static final String TYPE_ID = "its type id is missing or unknown";

	private static final Map<Class<?>, String> ISO_EXAMPLES = Map.of(Instant.class, "2030-12-31T08:15:00Z",
			OffsetDateTime.class, "2030-12-31T08:15:00+02:00", ZonedDateTime.class, "2030-12-31T08:15:00+02:00",
			Date.class, "2030-12-31T08:15:00Z", LocalDateTime.class, "2030-12-31T08:15:00", LocalDate.class,
			"2030-12-31", LocalTime.class, "08:15:00", Duration.class, "PT1H30M");

	private static final Set<Class<?>> NEED_OFFSET = Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);

	private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";

	private static final String TIME = "\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?";

	private MismatchReason() {
	}

	/**
	 * Gives the reason.
	 * @param wanted the class, if Jackson names it
	 * @param token the token at which Jackson stopped. Both Jacksons name their tokens
	 * alike.
	 * @param value the value that Jackson refused, if it names it
	 */
	static String of(@Nullable Class<?> wanted, @Nullable Enum<?> token, @Nullable Object value) {
		Class<?> type = MethodType.methodType((wanted != null) ? wanted : Object.class).wrap().returnType();
		if (value instanceof String text) {
			return ofString(type, text);
		}
		return switch ((token != null) ? token.name() : "") {
			case "VALUE_STRING" -> "it is a string";
			case "VALUE_NUMBER_INT" -> "it is a number";
			case "VALUE_NUMBER_FLOAT" -> "it is a number with a decimal point or an exponent";
			case "VALUE_TRUE", "VALUE_FALSE" -> "it is a boolean";
			case "VALUE_NULL" -> "it is null";
			case "START_ARRAY", "END_ARRAY" -> "it is an array";
			case "START_OBJECT", "FIELD_NAME", "PROPERTY_NAME" -> "it is an object";
			default -> "it is missing or incomplete";
		};
	}

	private static String ofString(Class<?> type, String text) {
		if (text.isBlank()) {
			return "it is an empty string";
		}
		String example = ISO_EXAMPLES.get(type);
		if (example != null) {
			return ofTime(type, text) + ". By default the mapper reads ISO 8601, such as " + example;
		}
		if (Number.class.isAssignableFrom(type)) {
			return "it is a string that is not a plain number of that type";
		}
		if (type.isEnum()) {
			return "it is not one of the enum's constants";
		}
		return (type == Boolean.class) ? "it is a string other than true or false"
				: "it is a string in a form that the mapper does not read";
	}

	private static String ofTime(Class<?> type, String text) {
		if (text.matches(DATE + " " + TIME + ".*")) {
			return "it has a space between the date and the time";
		}
		if (type != LocalDate.class && text.matches(DATE)) {
			return "it is a date without a time";
		}
		if (NEED_OFFSET.contains(type) && text.matches(DATE + "T" + TIME)) {
			return "it has no offset from UTC";
		}
		if (!NEED_OFFSET.contains(type) && text.matches(DATE + "T" + TIME + "[-+]\\d.*")) {
			return "it has an offset from UTC";
		}
		return "it is a date or time in another format, or one that does not exist";
	}

}
