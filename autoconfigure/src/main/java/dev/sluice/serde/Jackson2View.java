package dev.sluice.serde;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializer;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.Serializers;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.LocalDateDeserializer;
import com.fasterxml.jackson.datatype.jsr310.deser.LocalDateTimeDeserializer;
import com.fasterxml.jackson.datatype.jsr310.ser.InstantSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.LocalDateSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.LocalDateTimeSerializer;
import com.fasterxml.jackson.datatype.jsr310.ser.OffsetDateTimeSerializer;
import dev.sluice.serde.internal.MapperSettings;
import dev.sluice.serde.internal.MapperView;
import org.jspecify.annotations.Nullable;

/**
 * Reports how a Jackson 2 mapper treats each class.
 */
record Jackson2View(ObjectMapper mapper, Jackson2Settings config,
		Function<Type, JsonCodec<Object>> codecs) implements MapperView {

	@Override
	public MapperSettings settings() throws IOException {
		return this.config.describe();
	}

	@Override
	public boolean hasOverride(Class<?> type) {
		return this.config.reading().findMixInClassFor(type) != null
				|| this.config.reading().findConfigOverride(type) != null;
	}

	@Override
	public List<Object> moduleDeserializers(Class<?> type) throws IOException {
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
			Optional.ofNullable(module.findSerializer(this.config.writing(), this.mapper.constructType(type), null))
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
	public @Nullable Creation creationOf(Class<?> type) throws IOException {
		JsonDeserializer<?> deserializer = this.config.readingContext()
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
			if (!(parameter || property instanceof MethodProperty || property instanceof FieldProperty)
					|| property.isRequired() || property.isIgnorable()
					|| !property.getNullValueProvider().equals(property.getValueDeserializer())) {
				return null;
			}
			properties.add(new Property(property.getName(), property.getMember().getMember(),
					parameter ? property.getCreatorIndex() : -1));
		}
		return new Creation(constructor, properties);
	}

	@Override
	public @Nullable List<Getter> gettersOf(Class<?> type) throws IOException {
		JsonSerializer<?> serializer = this.mapper.getSerializerProviderInstance()
			.findPrimaryPropertySerializer(this.mapper.constructType(type), null);
		if (serializer.getClass() != BeanSerializer.class) {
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
