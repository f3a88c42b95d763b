package dev.sluice.serde;

import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.sluice.serde.internal.MapperView;
import dev.sluice.serde.internal.PlainClasses;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializer;
import tools.jackson.databind.deser.impl.MethodProperty;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedWithParams;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.PropertyWriter;

/**
 * Shows how a Jackson 3 mapper reads and writes types.
 */
record Jackson3View(ObjectMapper mapper, Function<Type, JsonCodec<Object>> codecs) implements MapperView {

	@Override
	public long longestText() {
		DeserializationConfig config = this.mapper.deserializationConfig();
		StreamReadConstraints limits = this.mapper.tokenStreamFactory().streamReadConstraints();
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
		return this.mapper.serializationConfig().findConfigOverride(Map.class) == null
				&& !this.mapper.isEnabled(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
				&& PlainClasses
					.isJacksons(this.mapper._deserializationContext().findKeyDeserializer(keys, null).getClass())
				&& PlainClasses
					.isJacksons(this.mapper._serializationContext().findKeySerializer(keys, null).getClass());
	}

	@Override
	public boolean hasMixIn(Class<?> type) {
		return this.mapper.deserializationConfig().findMixInClassFor(type) != null;
	}

	@Override
	public Class<?> deserializerOf(Type type) {
		return find(type).getClass();
	}

	private ValueDeserializer<?> find(Type type) {
		return this.mapper._deserializationContext().findRootValueDeserializer(this.mapper.constructType(type));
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
			if (!(parameter || property instanceof MethodProperty) || property.isRequired() || property.isIgnorable()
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

	private ValueSerializer<?> findSerializer(Type type) {
		return this.mapper._serializationContext().findPrimaryPropertySerializer(this.mapper.constructType(type), null);
	}

	@Override
	public @Nullable List<Getter> gettersOf(Class<?> type) {
		List<Getter> getters = new ArrayList<>();
		for (PropertyWriter property : (Iterable<PropertyWriter>) findSerializer(type)::properties) {
			if (!(property instanceof BeanPropertyWriter writer) || writer.getClass() != BeanPropertyWriter.class
					|| !PlainClasses.omitsOnlyNull(this.mapper.serializationConfig()
						.getDefaultInclusion(type, writer.getType().getRawClass(),
								this.mapper.serializationConfig().getDefaultPropertyInclusion()))) {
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
