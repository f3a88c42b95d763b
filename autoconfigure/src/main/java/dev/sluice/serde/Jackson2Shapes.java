package dev.sluice.serde;

import java.util.Set;

import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonMapFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Asks a Jackson 2 mapper what it writes for a class.
 */
final class Jackson2Shapes extends JsonFormatVisitorWrapper.Base {

	private final ShapeBuilder shape = new ShapeBuilder();

	private Jackson2Shapes(SerializerProvider context) {
		super(context);
	}

	static JsonShape of(ObjectMapper mapper, Class<?> described) {
		SerializerProvider context = mapper.getSerializerProviderInstance();
		JavaType type = mapper.constructType(described);
		Jackson2Shapes visitor = new Jackson2Shapes(context);
		try {
			JsonSerializer<Object> serializer = context.findValueSerializer(type, null);
			if (!serializer.usesObjectId()) {
				serializer.acceptJsonFormatVisitor(visitor, type);
			}
			visitor.shape.open = visitor.shape.bean && context.getConfig().introspect(type).findAnyGetter() != null;
			TypeSerializer typeIds = context.findTypeSerializer(type);
			return visitor.shape.build(described, serializer, (typeIds != null) ? typeIds.getTypeInclusion() : null);
		}
		catch (JsonMappingException ex) {
			throw new JsonException(ex.getOriginalMessage(), true);
		}
	}

	@Override
	public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
		this.shape.bean = true;
		return new JsonObjectFormatVisitor.Base(getProvider()) {

			@Override
			public void property(BeanProperty property) {
				add(property, true);
			}

			@Override
			public void optionalProperty(BeanProperty property) {
				add(property, false);
			}

		};
	}

	private void add(BeanProperty property, boolean required) {
		boolean plain = property.getMember() != null && property.getAnnotation(JsonSerialize.class) == null;
		this.shape.property(property.getName(), plain ? property.getMember().getMember() : null, required,
				(annotation) -> property.getAnnotation(annotation) != null);
	}

	@Override
	public JsonStringFormatVisitor expectStringFormat(JavaType type) {
		this.shape.type = "string";
		return new JsonStringFormatVisitor.Base() {

			@Override
			public void enumTypes(Set<String> values) {
				Jackson2Shapes.this.shape.values.addAll(values);
			}

		};
	}

	@Override
	public @Nullable JsonMapFormatVisitor expectMapFormat(JavaType type) {
		this.shape.type = "object";
		return null;
	}

	@Override
	public @Nullable JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
		this.shape.type = "array";
		return null;
	}

	@Override
	public @Nullable JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
		this.shape.type = "number";
		return null;
	}

	@Override
	public @Nullable JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
		this.shape.type = "integer";
		return null;
	}

	@Override
	public @Nullable JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
		this.shape.type = "boolean";
		return null;
	}

}
