package dev.sluice.serde;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.InputCoercionException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.exc.StreamReadException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Jackson3Nodes;
import dev.sluice.serde.JsonFault.Kind;

/**
 * Makes a {@link MapperCodec}'s calls to Jackson 2.
 *
 * @param <T> the type of the rows
 */
final class Jackson2Codec<T> extends MapperCodec<T, JsonParser> {

	private final ObjectMapper mapper;

	private final ObjectReader reader;

	private final WriterChoice<ObjectWriter> writers;

	Jackson2Codec(ObjectMapper mapper, ObjectReader reader, ObjectWriter writer, JavaType type) {
		super(type.getRawClass());
		this.mapper = mapper;
		this.reader = reader.forType(type);
		this.writers = new WriterChoice<>(type.getRawClass(), type.hasGenericTypes(), writer,
				() -> writer.forType(type),
				(subclass) -> writer.forType(mapper.getTypeFactory().constructSpecializedType(type, subclass)));
	}

	@Override
	JsonParser createParser(byte[] json, int offset, int length) throws IOException {
		return this.reader.createParser(json, offset, length);
	}

	@Override
	boolean nextToken(JsonParser parser) throws IOException {
		return parser.nextToken() != null;
	}

	@Override
	@Nullable T readValue(JsonParser parser) throws IOException {
		return this.reader.readValue(parser);
	}

	@Override
	byte[] writeValue(T value) throws IOException {
		// This Jackson would take the other's tree for a bean.
		return Jackson3Nodes.isNode(value.getClass()) ? JsonMapping.standard().codecFor(value.getClass()).write(value)
				: this.writers.of(value).writeValueAsBytes(value);
	}

	@Override
	Stream<String> propertyNames(Class<?> type) {
		JavaType resolved = this.mapper.constructType(type);
		return Stream
			.of(this.mapper.getDeserializationConfig().introspect(resolved),
					this.mapper.getSerializationConfig().introspect(resolved))
			.flatMap((description) -> description.findProperties().stream())
			.map(BeanPropertyDefinition::getName);
	}

	@Override
	JsonFault describe(Exception ex) {
		List<JsonFault.Step> path = (ex instanceof JsonMappingException mapping) ? mapping.getPath()
			.stream()
			.map((step) -> new JsonFault.Step(step.getFrom(), step.getFieldName(), step.getIndex()))
			.toList() : List.of();
		Throwable cause = (ex instanceof JsonMappingException && !(ex instanceof MismatchedInputException)
				&& !(ex instanceof InvalidDefinitionException) && ex.getCause() != null) ? ex.getCause() : ex;
		if (!(cause instanceof JsonProcessingException jackson)) {
			return JsonFault.thrown(path, -1, cause);
		}
		long position = (jackson.getLocation() != null) ? jackson.getLocation().getByteOffset() : -1;
		if (jackson instanceof InputCoercionException coercion) {
			return JsonFault.mismatch(path, coercion.getTargetType(), MismatchReason.OUT_OF_RANGE);
		}
		if (jackson instanceof MismatchedInputException mismatch
				&& !(jackson instanceof UnrecognizedPropertyException)) {
			return JsonFault.mismatch(path, mismatch.getTargetType(),
					(jackson instanceof InvalidTypeIdException) ? MismatchReason.TYPE_ID
							: MismatchReason.of(mismatch.getTargetType(),
									(jackson.getProcessor() instanceof JsonParser parser) ? parser.currentToken()
											: null,
									(jackson instanceof InvalidFormatException format) ? format.getValue() : null));
		}
		Kind kind = kindOf(jackson);
		return (kind != null) ? JsonFault.of(kind, path, position, String.valueOf(jackson.getOriginalMessage()))
				: JsonFault.thrown(path, position, jackson);
	}

	private static @Nullable Kind kindOf(Exception ex) {
		if (ex instanceof StreamReadException) {
			return (ex instanceof JsonEOFException) ? Kind.CUT_OFF : Kind.SYNTAX;
		}
		return (ex instanceof InvalidDefinitionException) ? Kind.DEFINITION
				: (ex instanceof UnrecognizedPropertyException) ? Kind.UNKNOWN_PROPERTY
						: (ex instanceof StreamConstraintsException) ? Kind.LIMIT : null;
	}

}
