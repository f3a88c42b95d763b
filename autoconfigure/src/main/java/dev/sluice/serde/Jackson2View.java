package dev.sluice.serde;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.introspect.AnnotatedWithParams;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import dev.sluice.serde.internal.MapperView;
import dev.sluice.serde.internal.PlainClasses;
import org.jspecify.annotations.Nullable;

/**
 * Shows how a Jackson 2 mapper reads and writes types.
 */
record Jackson2View(ObjectMapper mapper, Function<Type, JsonCodec<Object>> codecs) implements MapperView {

	@Override
	public long longestText() {
		DeserializationConfig config = this.mapper.getDeserializationConfig();
		StreamReadConstraints limits = this.mapper.getFactory().streamReadConstraints();
		boolean standard = Stream
			.of(DeserializationFeature.UNWRAP_ROOT_VALUE, DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
					DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
			.noneMatch(config::isEnabled) && !this.mapper.isEnabled(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
				&& config.getProblemHandlers() == null && config.getActiveView() == null
				&& config.getDefaultTyper(null) == null
				&& PlainClasses.areStandard(config.getAnnotationIntrospector().allIntrospectors())
				&& limits.getMaxNestingDepth() >= JsonMapping.MAX_DEPTH && !limits.hasMaxDocumentLength()
				&& !limits.hasMaxTokenCount();
		return standard ? limits.getMaxStringLength() : 0;
	}

	@Override
	public boolean skipsUnknown() {
		return !this.mapper.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
				&& !this.mapper.isEnabled(DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES);
	}

	@Override
	public boolean leavesKeysAlone() {
		JavaType keys = this.mapper.constructType(String.class);
		try {
			return this.mapper.getSerializationConfig().findConfigOverride(Map.class) == null
					&& !this.mapper.isEnabled(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
					&& PlainClasses.isJacksons(reading().findKeyDeserializer(keys, null).getClass())
					&& PlainClasses.isJacksons(
							this.mapper.getSerializerProviderInstance().findKeySerializer(keys, null).getClass());
		}
		catch (JsonMappingException ex) {
			throw new IllegalArgumentException(ex);
		}
	}

	@Override
	public boolean hasMixIn(Class<?> type) {
		return this.mapper.findMixInClassFor(type) != null;
	}

	@Override
	public Class<?> deserializerOf(Type type) {
		return find(type).getClass();
	}

	private JsonDeserializer<?> find(Type type) {
		try {
			return reading().findRootValueDeserializer(this.mapper.constructType(type));
		}
		catch (JsonMappingException ex) {
			throw new IllegalArgumentException(ex);
		}
	}

	private DeserializationContext reading() {
		return ((DefaultDeserializationContext) this.mapper.getDeserializationContext())
			.createDummyInstance(this.mapper.getDeserializationConfig());
	}

	@Override
	public @Nullable Layout layoutOf(Class<?> type) {
		BeanDeserializer bean = (BeanDeserializer) find(type);
		ValueInstantiator maker = bean.getValueInstantiator();
		AnnotatedWithParams creator = maker.canCreateFromObjectWith() ? maker.getWithArgsCreator()
				: maker.getDefaultCreator();
		if (maker.getClass() != StdValueInstantiator.class || maker.canCreateUsingDelegate() || bean.isCaseInsensitive()
				|| creator == null || !(creator.getMember() instanceof Constructor<?> constructor)
				|| constructor.getDeclaringClass() != type) {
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
					parameter ? property.getCreatorIndex() : -1, property.getValueDeserializer().getClass()));
		}
		return new Layout(constructor, properties);
	}

	@Override
	public Class<?> serializerOf(Type type) {
		return findSerializer(type).getClass();
	}

	private JsonSerializer<?> findSerializer(Type type) {
		try {
			return this.mapper.getSerializerProviderInstance()
				.findPrimaryPropertySerializer(this.mapper.constructType(type), null);
		}
		catch (JsonMappingException ex) {
			throw new IllegalArgumentException(ex);
		}
	}

	@Override
	public @Nullable List<Getter> gettersOf(Class<?> type) {
		List<Getter> getters = new ArrayList<>();
		for (PropertyWriter property : (Iterable<PropertyWriter>) findSerializer(type)::properties) {
			if (!(property instanceof BeanPropertyWriter writer) || writer.getClass() != BeanPropertyWriter.class
					|| !PlainClasses.omitsOnlyNull(this.mapper.getSerializationConfig()
						.getDefaultInclusion(type, writer.getType().getRawClass(),
								this.mapper.getSerializationConfig().getDefaultPropertyInclusion()))) {
				return null;
			}
			getters.add(new Getter(writer.getName(), writer.getMember().getMember(), writer.willSuppressNulls(),
					writer.hasSerializer() ? writer.getSerializer().getClass() : null));
		}
		return getters;
	}

	@Override
	public JsonCodec<Object> codecOf(Type type) {
		return this.codecs.apply(type);
	}

}
