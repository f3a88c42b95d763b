package dev.sluice.serde;

import java.lang.reflect.Type;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.JsonFault.Kind;
import dev.sluice.serde.internal.DirectCodec;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Typed rows through an application's Jackson 3 mapper, with its modules and settings.
 */
public final class Jackson3Mapping extends JsonMapping {

	private final JsonMapper mapper;

	public Jackson3Mapping(JsonMapper mapper) {
		this(mapper, true);
	}

	private Jackson3Mapping(JsonMapper mapper, boolean direct) {
		super(direct);
		this.mapper = mapper;
	}

	@Override
	public JsonMapping withoutDirectCodec() {
		return new Jackson3Mapping(this.mapper, false);
	}

	@Override
	<T> JsonCodec<T> create(Type type) {
		if (!this.direct) {
			return mapperCodec(type);
		}
		return new DirectCodec<>(mapperCodec(type), new Jackson3View(this.mapper, this::mapperCodec), type);
	}

	private <T> JsonCodec<T> mapperCodec(Type type) {
		JavaType resolved = this.mapper.constructType(type);
		ObjectWriter writer = this.mapper.writer().without(SerializationFeature.INDENT_OUTPUT);
		return new Codec<>(
				this.mapper.readerFor(resolved)
					.with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
					.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS),
				new WriterChoice<>(resolved.getRawClass(), resolved.hasGenericTypes(), writer,
						() -> writer.forType(resolved),
						(subclass) -> writer
							.forType(this.mapper.getTypeFactory().constructSpecializedType(resolved, subclass))),
				resolved.getRawClass().getSimpleName());
	}

	@Override
	public JsonShape shapeOf(Class<?> type) {
		return Jackson3Shapes.of(this.mapper, type);
	}

	private static JsonFault describe(RuntimeException ex) {
		if (!(ex instanceof JacksonException jackson)) {
			return JsonFault.thrown(List.of(), -1, ex);
		}
		List<Object> path = jackson.getPath()
			.stream()
			.<Object>map((step) -> (step.getPropertyName() != null) ? step.getPropertyName() : step.getIndex())
			.toList();
		long position = (jackson.getLocation() != null) ? jackson.getLocation().getByteOffset() : -1;
		if (ex instanceof InvalidDefinitionException) {
			return new JsonFault(Kind.DEFINITION, path, -1, jackson.getOriginalMessage());
		}
		if (ex instanceof UnrecognizedPropertyException) {
			return new JsonFault(Kind.UNKNOWN_PROPERTY, path, position, "");
		}
		if (ex instanceof MismatchedInputException mismatch) {
			return JsonFault.mismatch(path, mismatch.getTargetType());
		}
		if (ex instanceof InputCoercionException coercion) {
			return JsonFault.mismatch(path, coercion.getTargetType());
		}
		if (ex instanceof StreamConstraintsException) {
			return new JsonFault(Kind.LIMIT, List.of(), position, jackson.getOriginalMessage());
		}
		if (ex instanceof StreamReadException) {
			return new JsonFault((ex instanceof UnexpectedEndOfInputException) ? Kind.CUT_OFF : Kind.SYNTAX, path,
					position, "");
		}
		return JsonFault.thrown(path, position, (ex.getCause() != null) ? ex.getCause() : ex);
	}

	private static final class Trees {

		static final JsonCodec<JsonNode> CODEC = standard().codec(JsonNode.class);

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
			catch (RuntimeException ex) {
				fault = describe(ex);
			}
			throw fault.reading(this.name);
		}

		@Override
		public byte[] write(T value) {
			if (value instanceof JsonNode tree) {
				// Jackson 3 would take it for a bean.
				return Trees.CODEC.write(tree);
			}
			try {
				return this.writers.of(value).writeValueAsBytes(value);
			}
			catch (JacksonException ex) {
				throw describe(ex).writing(this.name);
			}
		}

	}

}
