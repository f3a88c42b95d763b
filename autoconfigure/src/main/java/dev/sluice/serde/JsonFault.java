package dev.sluice.serde;

import java.io.CharConversionException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

import dev.sluice.serde.internal.KnownClasses;
import org.jspecify.annotations.Nullable;

/**
 * What Jackson 2 or Jackson 3 found wrong, from which a message without data is made.
 *
 * @param kind what went wrong
 * @param path the steps that lead to the value
 * @param position the byte at which reading stopped, or -1
 * @param subject the class that is wanted or was thrown, or a message that has no data
 * @param reason why a value does not fit
 * @param cause what the application's own code threw
 */
record JsonFault(Kind kind, List<Step> path, long position, String subject, String reason, @Nullable Throwable cause) {

	/**
	 * Faults of one record for which Jackson's exception is misleading: it blames the
	 * class or the syntax. The keys are the starts of its messages.
	 */
	private static final Map<String, String> BY_MESSAGE = Map.of("No fallback setter/field", "a property occurs twice",
			"Duplicate field '", "a property occurs twice", "Duplicate Object property", "a property occurs twice",
			"Direct self-reference", "an object contains itself", "Broken surrogate",
			"a name has half a surrogate pair", "Unexpected low surrogate", "a name has half a surrogate pair",
			"Malformed numeric value", "a number is out of range");

	static JsonFault of(Kind kind) {
		return of(kind, List.of(), -1, "");
	}

	/** Jackson's message quotes the data, unless it is about a limit or a class. */
	static JsonFault of(Kind kind, List<Step> path, long position, String message) {
		for (Map.Entry<String, String> known : BY_MESSAGE.entrySet()) {
			if (message.startsWith(known.getKey())) {
				return new JsonFault(Kind.OTHER, path, position, known.getValue(), "", null);
			}
		}
		return new JsonFault(kind, (kind == Kind.LIMIT) ? List.of() : path, (kind == Kind.DEFINITION) ? -1 : position,
				(kind == Kind.LIMIT || kind == Kind.DEFINITION) ? message : "", "", null);
	}

	/** Describes an exception that is not Jackson's own verdict on the input. */
	static JsonFault thrown(List<Step> path, long position, Throwable thrown) {
		if (thrown instanceof ValueChecks.Refusal refusal) {
			return mismatch(path, refusal.type, String.valueOf(refusal.getMessage()));
		}
		if (thrown instanceof CharConversionException) {
			return of(Kind.SYNTAX, path, position, "");
		}
		// The application's exception may be an outage, or say why the row is invalid.
		return new JsonFault(Kind.THROWN, path, position, thrown.getClass().getName(), "",
				comesFromJackson(thrown) ? null : thrown);
	}

	/** Such an exception quotes the data, even if it is the JDK's. */
	private static boolean comesFromJackson(Throwable thrown) {
		return Stream
			.concat(Stream.of(thrown.getClass().getName()),
					Stream.of(thrown.getStackTrace()).map(StackTraceElement::getClassName))
			.filter((name) -> !name.matches("(java|jdk|sun)\\..*"))
			.findFirst()
			.filter(KnownClasses::isJacksons)
			.isPresent();
	}

	static JsonFault mismatch(List<Step> path, @Nullable Class<?> wanted, String reason) {
		String type = (wanted != null) ? wanted.getSimpleName() : "its type";
		return new JsonFault(Kind.MISMATCH, path, -1, type, reason, null);
	}

	JsonException toException(String start, ByteBuffer input, BiPredicate<Class<?>, String> declares) {
		String where = !this.path.isEmpty()
				? " at " + JsonException.path(this.path.stream().map((step) -> step.printable(declares)).toList())
				: (this.position >= 0) ? " near byte " + this.position : "";
		String problem = switch (this.kind) {
			case EMPTY -> "there is no value";
			case TRAILING -> "more text follows the value";
			case CUT_OFF, SYNTAX -> syntaxProblem(input, where);
			case MISMATCH -> "the value does not fit " + this.subject + where + ": " + this.reason;
			case UNKNOWN_PROPERTY -> "the mapper refuses an unknown property" + where;
			case THROWN -> "the class or its mapper threw " + this.subject + where;
			case LIMIT, DEFINITION, OTHER -> this.subject + where;
		};
		return new JsonException(start + problem, this.kind == Kind.DEFINITION, this.cause);
	}

	private String syntaxProblem(ByteBuffer input, String where) {
		SyntaxError error = SyntaxError.find(input, this.position);
		if ((error != null) ? error.isCutOff() : this.kind == Kind.CUT_OFF) {
			return "the text is cut off" + where;
		}
		return "the text is not valid JSON"
				+ ((error != null) ? " at byte " + error.position() + ": " + error.reason() : where);
	}

	/**
	 * One step of a path.
	 *
	 * @param owner the object that holds the value, or its class
	 * @param name the name of a member
	 * @param index otherwise, the index of an element
	 */
	record Step(@Nullable Object owner, @Nullable String name, int index) {

		Object printable(BiPredicate<Class<?>, String> declares) {
			if (this.name == null) {
				return this.index;
			}
			return (this.owner != null
					&& declares.test((this.owner instanceof Class<?> type) ? type : this.owner.getClass(), this.name))
							? this.name : "*";
		}

	}

	enum Kind {

		EMPTY, CUT_OFF, SYNTAX, TRAILING, LIMIT, MISMATCH, UNKNOWN_PROPERTY, THROWN, DEFINITION, OTHER

	}

}
