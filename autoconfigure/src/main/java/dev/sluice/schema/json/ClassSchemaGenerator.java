package dev.sluice.schema.json;

import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.classmate.ResolvedTypeWithMembers;
import com.fasterxml.classmate.members.ResolvedMember;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape;
import org.jspecify.annotations.Nullable;

/**
 * Generates a class's schema. The generator library walks the types and names their
 * definitions. The content of each comes from the mapper, since a class's fields alone do
 * not tell what the mapper writes.
 */
final class ClassSchemaGenerator {

	private final JsonMapping mapping;

	private final SchemaGenerationContext context;

	private ClassSchemaGenerator(JsonMapping mapping, SchemaGenerationContext context) {
		this.mapping = mapping;
		this.context = context;
	}

	static String generate(Type type, String title, JsonMapping mapping) {
		SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_7,
				new OptionPreset(Option.SCHEMA_VERSION_INDICATOR, Option.PLAIN_DEFINITION_KEYS));
		// A definition starts empty and is filled in afterwards, so that it
		// can refer to itself.
		config.forTypesInGeneral()
			.withCustomDefinitionProvider((each, context) -> new CustomDefinition(JsonNodeFactory.instance.objectNode(),
					CustomDefinition.DefinitionType.STANDARD, CustomDefinition.AttributeInclusion.NO))
			.withTypeAttributeOverride(
					(definition, scope, context) -> definition.setAll(new ClassSchemaGenerator(mapping, context)
						.define(scope.getType(), scope.getType().getErasedType().equals(type))));
		ObjectNode schema = new SchemaGenerator(config.build()).generateSchema(type);
		return schema.put("title", title).toString();
	}

	private ObjectNode define(ResolvedType type, boolean root) {
		ObjectNode schema = JsonNodeFactory.instance.objectNode();
		JsonShape shape = this.mapping.shapeOf(type.getErasedType());
		if (shape.type() == null) {
			return schema;
		}
		schema.put("type", shape.type());
		if (!shape.values().isEmpty()) {
			shape.values().forEach(schema.putArray("enum")::add);
		}
		if (type.isInstanceOf(Map.class)) {
			schema.set("additionalProperties", memberSchema(parameter(type, Map.class, 1)));
		}
		else if (shape.type().equals("array") && (type.isArray() || type.isInstanceOf(Collection.class))) {
			schema.set("items",
					memberSchema(type.isArray() ? type.getArrayElementType() : parameter(type, Collection.class, 0)));
		}
		else if (shape.type().equals("object")) {
			addProperties(schema, type, shape);
			// Adding a property is a compatible change only for a closed schema. It must
			// stay open where a subclass with more properties can appear.
			if (!shape.open()
					&& (Modifier.isFinal(type.getErasedType().getModifiers()) || (root && type.isConcrete()))) {
				schema.put("additionalProperties", false);
			}
		}
		return schema;
	}

	private void addProperties(ObjectNode schema, ResolvedType type, JsonShape shape) {
		ResolvedTypeWithMembers members = this.context.getTypeContext().resolveWithMembers(type);
		ObjectNode properties = schema.putObject("properties");
		// Reflection lists getters in no fixed order, and another
		// order is another schema.
		shape.properties().stream().sorted(Comparator.comparing(JsonShape.Property::name)).forEach((property) -> {
			properties.set(property.name(),
					memberSchema(Stream
						.<ResolvedMember<?>>concat(Arrays.stream(members.getMemberFields()),
								Arrays.stream(members.getMemberMethods()))
						.filter((member) -> member.getRawMember().equals(property.member()))
						.map(ResolvedMember::getType)
						.findFirst()
						.orElse(null)));
			if (property.required()) {
				schema.withArrayProperty("required").add(property.name());
			}
		});
	}

	/**
	 * Returns the schema of a property or element, which allows null unless it is
	 * primitive.
	 */
	private ObjectNode memberSchema(@Nullable ResolvedType type) {
		ObjectNode schema = JsonNodeFactory.instance.objectNode();
		if (type == null) {
			return schema;
		}
		if (type.isInstanceOf(Optional.class)) {
			return memberSchema(parameter(type, Optional.class, 0));
		}
		JsonShape shape = this.mapping.shapeOf(type.getErasedType());
		if (shape.type() == null) {
			return schema;
		}
		if (shape.type().equals("object") && !type.isInstanceOf(Map.class)) {
			schema.putArray("oneOf")
				.add(JsonNodeFactory.instance.objectNode().put("type", "null"))
				.add(this.context.createDefinitionReference(type));
			return schema;
		}
		schema = define(type, false);
		if (!type.isPrimitive()) {
			schema.putArray("type").add(shape.type()).add("null");
			if (schema.has("enum")) {
				schema.withArrayProperty("enum").addNull();
			}
		}
		return schema;
	}

	private @Nullable ResolvedType parameter(ResolvedType type, Class<?> container, int index) {
		return this.context.getTypeContext().getTypeParameterFor(type, container, index);
	}

}
