package dev.sluice.serde;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import dev.sluice.serde.internal.MapperSettings;
import dev.sluice.serde.internal.MapperView;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializer;
import tools.jackson.databind.deser.impl.MethodProperty;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.ext.javatime.deser.InstantDeserializer;
import tools.jackson.databind.ext.javatime.deser.LocalDateDeserializer;
import tools.jackson.databind.ext.javatime.deser.LocalDateTimeDeserializer;
import tools.jackson.databind.ext.javatime.ser.InstantSerializer;
import tools.jackson.databind.ext.javatime.ser.LocalDateSerializer;
import tools.jackson.databind.ext.javatime.ser.LocalDateTimeSerializer;
import tools.jackson.databind.ext.javatime.ser.OffsetDateTimeSerializer;
import tools.jackson.databind.introspect.AnnotatedWithParams;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.BeanSerializer;
import tools.jackson.databind.ser.PropertyWriter;
import tools.jackson.databind.ser.Serializers;
import tools.jackson.databind.ser.UnrolledBeanSerializer;
import tools.jackson.databind.type.LogicalType;

/**
 * Reports how a Jackson 3 mapper treats each class.
 */
record Jackson3View(ObjectMapper mapper, Jackson3Settings config,
		Function<Type, JsonCodec<Object>> codecs) implements MapperView {

	@Override
	public MapperSettings settings() {
		return this.config.describe();
	}

	@Override
	public boolean hasOverride(Class<?> type) {
		return this.config.reading().findMixInClassFor(type) != null
				|| this.config.reading().findConfigOverride(type) != null;
	}

	@Override
	public List<Object> moduleDeserializers(Class<?> type) {
		List<Object> found = new ArrayList<>();
		for (Deserializers module : this.config.deserializers().deserializers()) {
			Optional
				.ofNullable(module.findBeanDeserializer(this.mapper.constructType(type), this.config.reading(), null))
				.ifPresent(found::add);
		}
		return found;
	}

	@Override
	public List<Object> moduleSerializers(Class<?> type) {
		List<Object> found = new ArrayList<>();
		for (Serializers module : this.config.serializers().serializers()) {
			Optional
				.ofNullable(module.findSerializer(this.config.writing(), this.mapper.constructType(type), null, null))
				.ifPresent(found::add);
		}
		return found;
	}

	@Override
	public Set<Object> defaultTimeHandlers() {
		return Set.of(InstantDeserializer.INSTANT, InstantDeserializer.OFFSET_DATE_TIME, LocalDateDeserializer.INSTANCE,
				LocalDateTimeDeserializer.INSTANCE, InstantSerializer.INSTANCE, OffsetDateTimeSerializer.INSTANCE,
				LocalDateSerializer.INSTANCE, LocalDateTimeSerializer.INSTANCE);
	}

	@Override
	public boolean convertsNumbers(Class<?> type, boolean integer) {
		return this.config.reading()
			.findCoercionAction(integer ? LogicalType.Integer : LogicalType.Float, type,
					integer ? CoercionInputShape.Float : CoercionInputShape.Integer) == CoercionAction.TryConvert;
	}

	@Override
	public @Nullable Creation creationOf(Class<?> type) {
		ValueDeserializer<?> deserializer = this.mapper._deserializationContext()
			.findRootValueDeserializer(this.mapper.constructType(type));
		if (!(deserializer instanceof BeanDeserializer bean) || bean.getClass() != BeanDeserializer.class) {
			return null;
		}
		ValueInstantiator instantiator = bean.getValueInstantiator();
		AnnotatedWithParams creator = instantiator.canCreateFromObjectWith() ? instantiator.getWithArgsCreator()
				: instantiator.getDefaultCreator();
		if (instantiator.getClass() != StdValueInstantiator.class || instantiator.canCreateUsingDelegate()
				|| instantiator.canCreateUsingArrayDelegate() || creator == null
				|| !(creator.getMember() instanceof Constructor<?> constructor)) {
			return null;
		}
		List<Property> properties = new ArrayList<>();
		for (SettableBeanProperty property : (Iterable<SettableBeanProperty>) bean::properties) {
			boolean parameter = property.getClass() == CreatorProperty.class;
			if (!(parameter || property instanceof MethodProperty) || property.isRequired() || property.isIgnorable()
					|| !property.getNullValueProvider().equals(property.getValueDeserializer())) {
				return null;
			}
			properties.add(new Property(property.getName(), property.getMember().getMember(),
					parameter ? property.getCreatorIndex() : -1));
		}
		return new Creation(constructor, properties);
	}

	@Override
	public @Nullable List<Getter> gettersOf(Class<?> type) {
		ValueSerializer<?> serializer = this.mapper._serializationContext()
			.findPrimaryPropertySerializer(this.mapper.constructType(type), null);
		if (serializer.getClass() != BeanSerializer.class && serializer.getClass() != UnrolledBeanSerializer.class) {
			return null;
		}
		List<Getter> getters = new ArrayList<>();
		for (PropertyWriter property : (Iterable<PropertyWriter>) serializer::properties) {
			if (!(property instanceof BeanPropertyWriter writer) || writer.getClass() != BeanPropertyWriter.class) {
				return null;
			}
			getters.add(new Getter(writer.getName(), writer.getMember().getMember(), writer.willSuppressNulls(),
					new OpenWriter(writer).omittedValue(),
					writer.findPropertyInclusion(this.config.writing(), Map.class).getContentInclusion()));
		}
		return getters;
	}

	@Override
	public JsonCodec<Object> codecOf(Type type) {
		return this.codecs.apply(type);
	}

	/** A copy that shows a value for which Jackson has no public getter. */
	private static final class OpenWriter extends BeanPropertyWriter {

		OpenWriter(BeanPropertyWriter original) {
			super(original);
		}

		@Nullable Object omittedValue() {
			return this._suppressableValue;
		}

	}

}
