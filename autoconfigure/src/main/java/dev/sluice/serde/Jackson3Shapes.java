package dev.sluice.serde;

import java.util.Set;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonMapFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import tools.jackson.databind.jsontype.TypeSerializer;

/**
 * Asks a Jackson 3 mapper what it writes for a class.
 */
final class Jackson3Shapes extends JsonFormatVisitorWrapper.Base {

	private final ShapeBuilder shape = new ShapeBuilder();

	private Jackson3Shapes() {
	}

	static JsonShape of(JsonMapper mapper, Class<?> described) {
		Jackson3Shapes visitor = new Jackson3Shapes();
		JavaType type = mapper.constructType(described);
		// The visit is also the public way to a context.
		mapper.acceptJsonFormatVisitor(type, visitor);
		SerializationContext context = visitor.getContext();
		ValueSerializer<Object> serializer = context.findRootValueSerializer(type);
		if (serializer.usesObjectId()) {
			return ShapeBuilder.UNKNOWN;
		}
		visitor.shape.open = visitor.shape.bean && context.introspectBeanDescription(type).findAnyGetter() != null;
		TypeSerializer typeIds = context.findTypeSerializer(type);
		return visitor.shape.build(described, serializer, (typeIds != null) ? typeIds.getTypeInclusion() : null);
	}

	@Override
	public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
		this.shape.bean = true;
		return new JsonObjectFormatVisitor.Base(getContext()) {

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
				Jackson3Shapes.this.shape.values.addAll(values);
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
