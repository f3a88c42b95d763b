package dev.sluice.serde;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

/**
 * A value could not be read from JSON or written to it. The message says where and why,
 * and never quotes the data. Jackson's own exception does, so it is not the cause.
 */
public class JsonException extends RuntimeException {

	private static final Pattern FIELD_NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}_$-]{0,63}");

	private static final String SCHEMA_ID = ". It starts with a Schema Registry id: read it with 'format: json-schema', 'avro' or 'protobuf'";

	private static final String BINARY = ". It is binary: if it is Avro or Protobuf, read it in the avro or protobuf format";

	private final boolean typeAtFault;

	JsonException(String message, boolean typeAtFault) {
		this(message, typeAtFault, null);
	}

	JsonException(String message, boolean typeAtFault, @Nullable Throwable cause) {
		super(message, cause);
		this.typeAtFault = typeAtFault;
	}

	/**
	 * Tells a class that the mapper cannot handle at all from one bad value.
	 * @return whether the class, not the value, must change
	 */
	public boolean isTypeAtFault() {
		return this.typeAtFault;
	}

	/**
	 * Adds a hint if the bytes that could not be read seem to be in one of Schema
	 * Registry's wire formats.
	 */
	JsonException explainingSchemaId(byte[] bytes, int offset, int length) {
		String message = String.valueOf(getMessage());
		String advice = (length >= 5 && bytes[offset] == 0) ? SCHEMA_ID : binaryAdvice(bytes, offset, length);
		return message.endsWith(advice) ? this : new JsonException(message + advice, this.typeAtFault, getCause());
	}

	/**
	 * Suggests Avro or Protobuf for bytes that are not JSON and look binary. Nothing else
	 * marks such a payload when its schema id is in a header.
	 * @param bytes holds what could not be read
	 * @param offset where it starts
	 * @param length how many bytes it has
	 * @return a sentence to append to a message, or the empty string
	 */
	public static String binaryAdvice(byte[] bytes, int offset, int length) {
		boolean binary = length > 0 && bytes[offset] != '{' && bytes[offset] != '['
				&& IntStream.range(offset, offset + length)
					.anyMatch((i) -> bytes[i] >= 0 && bytes[i] < ' ' && "\t\n\r".indexOf(bytes[i]) < 0);
		return binary ? BINARY : "";
	}

	/**
	 * Formats the path to a JSON value for a message. The caller must replace the names
	 * that are data, such as the keys of a map, with {@code *}.
	 * @param steps the names and indexes that lead there
	 * @return a path such as {@code $.lines[1].price}
	 */
	public static String path(List<Object> steps) {
		StringBuilder path = new StringBuilder("$");
		for (Object step : steps) {
			path.append((step instanceof Integer) ? "[" + step + "]" : "." + printable(step.toString()));
		}
		return path.toString();
	}

	// Whatever the caller passes, a message gets no long or unprintable name.
	private static String printable(String name) {
		return FIELD_NAME.matcher(name).matches() ? name : "*";
	}

}
