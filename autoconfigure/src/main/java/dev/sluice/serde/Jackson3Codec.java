package dev.sluice.serde;

import java.util.List;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.JsonFault.Kind;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.introspect.BeanPropertyDefinition;

/**
 * Makes a {@link MapperCodec}'s calls to Jackson 3.
 *
 * @param <T> the type of the rows
 */
final class Jackson3Codec<T> extends MapperCodec<T, JsonParser> {

	private final ObjectMapper mapper;

	private final ObjectReader reader;

	private final WriterChoice<ObjectWriter> writers;

	Jackson3Codec(ObjectMapper mapper, ObjectReader reader, ObjectWriter writer, JavaType type) {
		super(type.getRawClass());
		this.mapper = mapper;
		this.reader = reader.forType(type);
		this.writers = new WriterChoice<>(type.getRawClass(), type.hasGenericTypes(), writer,
				() -> writer.forType(type),
				(subclass) -> writer.forType(mapper.getTypeFactory().constructSpecializedType(type, subclass)));
	}

	@Override
	JsonParser createParser(byte[] json, int offset, int length) {
		return this.reader.createParser(json, offset, length);
	}

	@Override
	boolean nextToken(JsonParser parser) {
		return parser.nextToken() != null;
	}

	@Override
	@Nullable T readValue(JsonParser parser) {
		return this.reader.readValue(parser);
	}

	@Override
	byte[] writeValue(T value) {
		// This Jackson would take the other's tree for a bean.
		return (value instanceof JsonNode) ? JsonMapping.standard().codecFor(value.getClass()).write(value)
				: this.writers.of(value).writeValueAsBytes(value);
	}

	@Override
	Stream<String> propertyNames(Class<?> type) {
		JavaType resolved = this.mapper.constructType(type);
		return Stream
			.of(this.mapper._deserializationContext().introspectBeanDescription(resolved),
					this.mapper._serializationContext().introspectBeanDescription(resolved))
			.flatMap((description) -> description.findProperties().stream())
			.map(BeanPropertyDefinition::getName);
	}

	@Override
	JsonFault describe(Exception ex) {
		if (!(ex instanceof JacksonException jackson)) {
			return JsonFault.thrown(List.of(), -1, ex);
		}
		List<JsonFault.Step> path = jackson.getPath()
			.stream()
			.map((step) -> new JsonFault.Step(step.from(), step.getPropertyName(), step.getIndex()))
			.toList();
		long position = (jackson.getLocation() != null) ? jackson.getLocation().getByteOffset() : -1;
		if (jackson instanceof InputCoercionException coercion) {
			return JsonFault.mismatch(path, coercion.getTargetType(), MismatchReason.OUT_OF_RANGE);
		}
		if (jackson instanceof MismatchedInputException mismatch
				&& !(jackson instanceof UnrecognizedPropertyException)) {
			return JsonFault.mismatch(path, mismatch.getTargetType(),
					(jackson instanceof InvalidTypeIdException) ? MismatchReason.TYPE_ID
							: MismatchReason.of(mismatch.getTargetType(),
									(jackson.processor() instanceof JsonParser parser) ? parser.currentToken() : null,
									(jackson instanceof InvalidFormatException format) ? format.getValue() : null));
		}
		Kind kind = kindOf(jackson);
		return (kind != null) ? JsonFault.of(kind, path, position, String.valueOf(jackson.getOriginalMessage()))
				: JsonFault.thrown(path, position, (ex.getCause() != null) ? ex.getCause() : ex);
	}

	private static @Nullable Kind kindOf(Exception ex) {
		if (ex instanceof StreamReadException) {
			return (ex instanceof UnexpectedEndOfInputException) ? Kind.CUT_OFF : Kind.SYNTAX;
		}
		return (ex instanceof InvalidDefinitionException) ? Kind.DEFINITION
				: (ex instanceof UnrecognizedPropertyException) ? Kind.UNKNOWN_PROPERTY
						: (ex instanceof StreamConstraintsException) ? Kind.LIMIT : null;
	}

}
