package dev.sluice.serde;

import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import com.fasterxml.jackson.databind.type.TypeFactory;
import org.jspecify.annotations.Nullable;

/**
 * Rows as plain JSON: the format of topics and files unless another is named. Rows of
 * type {@code byte[]} or {@code String} pass as they are, and are not parsed.
 * Thread-safe.
 *
 * @param <T> the type of the rows
 */
public final class JsonFormat<T> implements Format<T>, JsonCodec<T> {

	private final Class<?> rowClass;

	private final JsonCodec<T> codec;

	private JsonFormat(Class<?> rowClass, JsonCodec<T> codec) {
		this.rowClass = rowClass;
		this.codec = codec;
	}

	public static <T> JsonFormat<T> of(Class<T> type, JsonMapping mapping) {
		return of((Type) type, mapping);
	}

	/**
	 * Gives the format of a type that may be generic.
	 * @param <T> the type of the rows, which must be the one that is passed
	 * @param type the type of the rows
	 * @param mapping reads and writes them
	 * @return the format
	 */
	@SuppressWarnings("unchecked") // Each branch has checked what T is.
	public static <T> JsonFormat<T> of(Type type, JsonMapping mapping) {
		JsonCodec<?> codec = (type == byte[].class) ? new RawBytes()
				: (type == String.class) ? new RawText() : mapping.codecFor(type);
		return new JsonFormat<>(MethodType.methodType(TypeFactory.rawClass(type)).wrap().returnType(),
				(JsonCodec<T>) codec);
	}

	/**
	 * Gives the class that every row is an instance of.
	 * @return the raw class of the rows, or its wrapper for a primitive
	 */
	public Class<?> rowClass() {
		return this.rowClass;
	}

	@Override
	public @Nullable T read(byte[] json, int offset, int length) {
		try {
			return this.codec.read(json, offset, length);
		}
		catch (JsonException ex) {
			throw ex.explainingSchemaId(json, offset, length);
		}
	}

	@Override
	public byte[] write(T value) {
		return this.codec.write(value);
	}

	@Override
	public JsonSerializer<T> serializer() {
		return new JsonSerializer<>(this.codec);
	}

	@Override
	public JsonDeserializer<T> deserializer() {
		return new JsonDeserializer<>(this.codec);
	}

	private static final class RawBytes implements JsonCodec<byte[]> {

		@Override
		public byte[] read(byte[] json, int offset, int length) {
			return (length == json.length) ? json : Arrays.copyOfRange(json, offset, offset + length);
		}

		@Override
		public byte[] write(byte[] value) {
			return value;
		}

	}

	private static final class RawText implements JsonCodec<String> {

		@Override
		public String read(byte[] json, int offset, int length) {
			return new String(json, offset, length, StandardCharsets.UTF_8);
		}

		@Override
		public byte[] write(String value) {
			return value.getBytes(StandardCharsets.UTF_8);
		}

	}

}
