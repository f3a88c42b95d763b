package dev.sluice.kafka.internal;

import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * How rows of one type are read and written when the user names no serde.
 *
 * @param <T> the type of the rows
 * @param rowClass the class that every row has
 * @param decoder turns a value into a row
 * @param encoder turns a row into a value
 * @param keys writes keys that are objects
 */
public record RowFormat<T>(Class<?> rowClass, Function<byte[], @Nullable T> decoder, Function<T, byte[]> encoder,
		JsonCodec<Object> keys) {

	@SuppressWarnings("unchecked") // Each branch has checked what T is.
	public static <T> RowFormat<T> of(Type type, JsonMapping mapping) {
		JsonCodec<Object> keys = mapping.codec(Object.class);
		if (type == byte[].class) {
			return new RowFormat<>(byte[].class, (bytes) -> (T) bytes, (row) -> (byte[]) row, keys);
		}
		if (type == String.class) {
			return new RowFormat<>(String.class, (bytes) -> (T) new String(bytes, StandardCharsets.UTF_8),
					(row) -> ((String) row).getBytes(StandardCharsets.UTF_8), keys);
		}
		JsonCodec<T> codec = mapping.codecFor(type);
		JsonDeserializer<T> deserializer = new JsonDeserializer<>(codec);
		return new RowFormat<>(MethodType.methodType(TypeFactory.rawClass(type)).wrap().returnType(), (bytes) -> {
			try {
				// Only the deserializer explains a Schema Registry id, but its wrapping
				// slows bad records.
				return (bytes.length > 0 && bytes[0] == 0) ? deserializer.deserialize("", bytes) : codec.read(bytes);
			}
			catch (SerializationException ex) {
				throw explained(deserializer, ex);
			}
		}, codec::write, keys);
	}

	/**
	 * Lets the engine quote what one of Sluice's own serdes threw: that holds no data.
	 */
	static RuntimeException explained(Object serde, RuntimeException thrown) {
		String home = serde.getClass().getPackageName();
		return (home.equals("dev.sluice.serde") || home.startsWith("dev.sluice.schema"))
				? new InvalidRowException(thrown.getMessage(), thrown) : thrown;
	}

}
