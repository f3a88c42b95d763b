package dev.sluice.schema.internal;

import java.util.ArrayDeque;
import java.util.Deque;

import org.apache.kafka.common.errors.SerializationException;

import dev.sluice.serde.JsonException;

/**
 * A value does not fit its schema or its class. The path to it is added as the exception
 * leaves each level. A reason never quotes data. There is no stack trace, because trying
 * the branches of a union throws often.
 */
public final class MismatchException extends RuntimeException {

	private static final int MAX_STEPS = 20;

	private final Deque<Object> path = new ArrayDeque<>();

	public MismatchException(String reason) {
		super(reason, null, false, false);
	}

	public static MismatchException undeclaredProperty() {
		return new MismatchException("the schema does not declare this property").under("*");
	}

	/**
	 * Adds a step to the start of the path.
	 * @param step a field's name, an index, or {@code *} for a name that may be data
	 * @return this exception
	 */
	public MismatchException under(Object step) {
		this.path.addFirst(step);
		return this;
	}

	public int depth() {
		return this.path.size();
	}

	public SerializationException whenWriting(String schemaName) {
		return described("The row does not fit " + schemaName);
	}

	public SerializationException whenReading(String schemaName) {
		return described("Cannot read the record with " + schemaName);
	}

	private SerializationException described(String problem) {
		String place = JsonException.path(this.path.stream().limit(MAX_STEPS).toList());
		return new SerializationException(
				(problem + " at " + place + ": " + getMessage()).replaceAll("\\p{Cntrl}", " "));
	}

}
