package dev.sluice.serde;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.List;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.sluice.serde.JsonFault.Kind;
import dev.sluice.serde.internal.DirectCodec;
import org.jspecify.annotations.Nullable;

final class Jackson2Mapping extends JsonMapping {

	private final ObjectMapper mapper;

	Jackson2Mapping(ObjectMapper mapper, boolean direct) {
		super(direct);
		this.mapper = mapper;
	}

	@Override
	public JsonMapping withoutDirectCodec() {
		return new Jackson2Mapping(this.mapper, false);
	}

	@Override
	<T> JsonCodec<T> create(Type type) {
		if (!this.direct) {
			return mapperCodec(type);
		}
		return new DirectCodec<>(mapperCodec(type), new Jackson2View(this.mapper, this::mapperCodec), type);
	}

	private <T> JsonCodec<T> mapperCodec(Type type) {
		JavaType resolved = this.mapper.constructType(type);
		ObjectWriter writer = this.mapper.writer().without(SerializationFeature.INDENT_OUTPUT);
		return new Codec<>(this.mapper.readerFor(resolved).with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS),
				new WriterChoice<>(resolved.getRawClass(), resolved.hasGenericTypes(), writer,
						() -> writer.forType(resolved),
						(subclass) -> writer
							.forType(this.mapper.getTypeFactory().constructSpecializedType(resolved, subclass))),
				resolved.getRawClass().getSimpleName());
	}

	@Override
	public JsonShape shapeOf(Class<?> type) {
		return Jackson2Shapes.of(this.mapper, type);
	}

	private static JsonFault describe(Exception ex) {
		List<Object> path = (ex instanceof JsonMappingException mapping) ? mapping.getPath()
			.stream()
			.<Object>map((step) -> (step.getFieldName() != null) ? step.getFieldName() : step.getIndex())
			.toList() : List.of();
		long position = (ex instanceof JsonProcessingException processing && processing.getLocation() != null)
				? processing.getLocation().getByteOffset() : -1;
		if (ex instanceof InvalidDefinitionException definition) {
			return new JsonFault(Kind.DEFINITION, path, -1, definition.getOriginalMessage());
		}
		if (ex instanceof UnrecognizedPropertyException) {
			return new JsonFault(Kind.UNKNOWN_PROPERTY, path, position, "");
		}
		if (ex instanceof MismatchedInputException mismatch) {
			return JsonFault.mismatch(path, mismatch.getTargetType());
		}
		Throwable cause = (ex instanceof JsonMappingException && ex.getCause() != null) ? ex.getCause() : ex;
		if (cause instanceof InputCoercionException coercion) {
			return JsonFault.mismatch(path, coercion.getTargetType());
		}
		if (cause instanceof StreamConstraintsException limit) {
			return new JsonFault(Kind.LIMIT, List.of(), position, limit.getOriginalMessage());
		}
		if (cause instanceof JsonParseException) {
			return new JsonFault((cause instanceof JsonEOFException) ? Kind.CUT_OFF : Kind.SYNTAX, path, position, "");
		}
		return JsonFault.thrown(path, position, cause);
	}

	private record Codec<T>(ObjectReader reader, WriterChoice<ObjectWriter> writers,
			String name) implements JsonCodec<T> {

		@Override
		public @Nullable T read(byte[] json, int offset, int length) {
			JsonFault fault;
			try (JsonParser parser = this.reader.createParser(json, offset, length)) {
				if (parser.nextToken() == null) {
					fault = JsonFault.EMPTY;
				}
				else {
					T value = this.reader.readValue(parser);
					if (parser.nextToken() == null) {
						return value;
					}
					fault = JsonFault.TRAILING;
				}
			}
			catch (IOException | RuntimeException ex) {
				fault = describe(ex);
			}
			throw fault.reading(this.name);
		}

		@Override
		public byte[] write(T value) {
			try {
				return this.writers.of(value).writeValueAsBytes(value);
			}
			catch (JsonProcessingException ex) {
				throw describe(ex).writing(this.name);
			}
		}

	}

}
