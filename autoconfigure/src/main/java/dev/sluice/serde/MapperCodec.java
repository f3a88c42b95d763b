package dev.sluice.serde;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one type by calling a mapper. Subclasses make the calls to Jackson 2
 * or Jackson 3.
 *
 * @param <T> the type of the rows
 * @param <P> Jackson's parser
 */
abstract class MapperCodec<T, P extends Closeable> implements JsonCodec<T> {

	private final String typeName;

	private final Map<Class<?>, Set<String>> declaredNames = new ConcurrentHashMap<>();

	MapperCodec(Class<?> type) {
		this.typeName = type.getSimpleName();
	}

	abstract P createParser(byte[] json, int offset, int length) throws IOException;

	/** Moves to the next token, and tells whether there is one. */
	abstract boolean nextToken(P parser) throws IOException;

	abstract @Nullable T readValue(P parser) throws IOException;

	abstract byte[] writeValue(T value) throws IOException;

	abstract JsonFault describe(Exception ex);

	/** Gives the names of the properties that the mapper reads or writes for a class. */
	abstract Stream<String> propertyNames(Class<?> type);

	@Override
	public final @Nullable T read(byte[] json, int offset, int length) {
		JsonFault fault;
		try (P parser = createParser(json, offset, length)) {
			try {
				if (!nextToken(parser)) {
					fault = JsonFault.of(JsonFault.Kind.EMPTY);
				}
				else {
					T value = readValue(parser);
					if (!nextToken(parser)) {
						return value;
					}
					fault = JsonFault.of(JsonFault.Kind.TRAILING);
				}
			}
			catch (IOException | RuntimeException ex) {
				// A closed parser no longer knows its token.
				fault = describe(ex);
			}
		}
		catch (IOException | RuntimeException ex) {
			fault = describe(ex);
		}
		throw fault.toException("Cannot read " + this.typeName + " from JSON: ",
				ByteBuffer.wrap(json, offset, length).slice(), this::declares);
	}

	@Override
	public final byte[] write(T value) {
		try {
			return writeValue(value);
		}
		catch (IOException | RuntimeException ex) {
			throw describe(ex).toException(
					"Cannot write " + this.typeName + " as JSON" + advice(value.getClass()) + ": ",
					ByteBuffer.allocate(0), this::declares);
		}
	}

	/** Jackson takes the schema of an Avro or Protobuf row for one of its properties. */
	private static String advice(Class<?> type) {
		boolean carriesSchema = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
			.map(Class::getName)
			.anyMatch((name) -> name.startsWith("org.apache.avro.") || name.startsWith("com.google.protobuf."));
		return carriesSchema ? " (to use Avro or Protobuf rows as JSON, read them as JsonNode)" : "";
	}

	/** Any other name is data, such as the key of a map. */
	private boolean declares(Class<?> owner, String name) {
		return !Map.class.isAssignableFrom(owner)
				&& this.declaredNames.computeIfAbsent(owner, this::findNames).contains(name);
	}

	private Set<String> findNames(Class<?> owner) {
		// The fields count because a builder has no properties in Jackson's usual sense.
		Set<String> names = new HashSet<>();
		Stream.of(owner.getDeclaredFields()).map(Field::getName).forEach(names::add);
		try {
			propertyNames(owner).forEach(names::add);
			return names;
		}
		catch (RuntimeException ex) {
			// The mapper refuses the class, and the fault that is being reported says so.
			return names;
		}
	}

}
