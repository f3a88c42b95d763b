package dev.sluice.serde;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What either Jackson found wrong, reduced to facts that hold no data.
 *
 * @param kind what went wrong
 * @param path the names and indexes that lead to the value
 * @param position the byte at which reading stopped, or -1
 * @param detail what the kind's wording needs: a type, a property or a limit
 * @param cause what the user's own code threw
 */
record JsonFault(Kind kind, List<Object> path, long position, String detail, @Nullable Throwable cause) {

	JsonFault(Kind kind, List<Object> path, long position, String detail) {
		this(kind, path, position, detail, null);
	}

	/**
	 * Keeps what the user's own code threw: it may be an outage, or say why the row is
	 * invalid.
	 */
	static JsonFault thrown(List<Object> path, long position, Throwable cause) {
		return new JsonFault(Kind.THROWN, path, position, cause.getClass().getName(),
				cause.getClass().getName().matches(".*\\.jackson\\..*|java\\.io\\.CharConversionException") ? null
						: cause);
	}

	static final JsonFault EMPTY = new JsonFault(Kind.EMPTY, List.of(), -1, "");

	static final JsonFault TRAILING = new JsonFault(Kind.TRAILING, List.of(), -1, "");

	static JsonFault mismatch(List<Object> path, @Nullable Class<?> wanted) {
		return new JsonFault(Kind.MISMATCH, path, -1, (wanted != null) ? wanted.getSimpleName() : "its type");
	}

	JsonException reading(String type) {
		return exception("Cannot read " + type + " from JSON: ");
	}

	JsonException writing(String type) {
		return exception("Cannot write " + type + " as JSON: ");
	}

	private JsonException exception(String start) {
		StringBuilder message = new StringBuilder(start).append(this.kind.wording.replace("{}", this.detail));
		if (!this.path.isEmpty()) {
			message.append(" at ").append(JsonException.path(this.path));
		}
		else if (this.position >= 0) {
			message.append(" near byte ").append(this.position);
		}
		return new JsonException(message.toString(), this.kind == Kind.DEFINITION, this.cause);
	}

	enum Kind {

		EMPTY("there is no value"), CUT_OFF("the text is cut off"), SYNTAX("the text is not valid JSON"),
		TRAILING("more text follows the value"), LIMIT("{}"), MISMATCH("the value does not fit {}"),
		UNKNOWN_PROPERTY("the mapper refuses an unknown property"), THROWN("the class or its mapper threw {}"),
		DEFINITION("{}");

		private final String wording;

		Kind(String wording) {
			this.wording = wording;
		}

	}

}
