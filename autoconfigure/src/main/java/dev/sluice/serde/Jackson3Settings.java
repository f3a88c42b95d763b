package dev.sluice.serde;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import dev.sluice.serde.internal.MapperSettings;
import dev.sluice.serde.internal.MapperSettings.Option;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.DeserializerFactoryConfig;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.cfg.SerializerFactoryConfig;
import tools.jackson.databind.deser.BasicDeserializerFactory;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.BeanSerializerFactory;
import tools.jackson.databind.ser.SerializerFactory;

/**
 * Collects the settings of a Jackson 3 mapper that apply to every class.
 *
 * @param mapper the application's mapper
 * @param modules its builder, after the modules have been applied to it
 * @param reader the reader that Sluice has made from it
 * @param writer the writer that Sluice has made from it
 */
record Jackson3Settings(JsonMapper mapper, JsonMapper.Builder modules, ObjectReader reader, ObjectWriter writer) {

	static Jackson3Settings of(JsonMapper mapper, ObjectReader reader, ObjectWriter writer) {
		JsonMapper.Builder modules = mapper.rebuild().serializerFactory(new OpenFactory(new SerializerFactoryConfig()));
		modules.saveStateApplyModules();
		return new Jackson3Settings(mapper, modules, reader, writer);
	}

	DeserializationConfig reading() {
		return this.reader.getConfig();
	}

	SerializationConfig writing() {
		return this.writer.getConfig();
	}

	DeserializerFactoryConfig deserializers() {
		return ((BasicDeserializerFactory) this.modules.deserializerFactory()).getFactoryConfig();
	}

	SerializerFactoryConfig serializers() {
		return ((OpenFactory) this.modules.serializerFactory()).config();
	}

	MapperSettings describe() {
		JsonFactory factory = this.mapper.tokenStreamFactory();
		StreamReadConstraints limits = factory.streamReadConstraints();
		return new MapperSettings(features(factory), parts(factory), options(factory),
				new MapperSettings.Limits(limits.getMaxNestingDepth(),
						factory.streamWriteConstraints().getMaxNestingDepth(), limits.getMaxStringLength(),
						limits.getMaxNameLength(), limits.getMaxNumberLength(),
						limits.hasMaxDocumentLength() ? limits.getMaxDocumentLength() : Long.MAX_VALUE,
						limits.hasMaxTokenCount() ? limits.getMaxTokenCount() : Long.MAX_VALUE),
				writing().hasExplicitTimeZone());
	}

	private Map<Enum<?>, Boolean> features(JsonFactory factory) {
		Map<Enum<?>, Boolean> features = new LinkedHashMap<>();
		MapperSettings.putAll(features, MapperFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, DeserializationFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, SerializationFeature.values(), writing()::isEnabled);
		MapperSettings.putAll(features, EnumFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, JsonNodeFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, DateTimeFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, TokenStreamFactory.Feature.values(), factory::isEnabled);
		MapperSettings.putAll(features, StreamReadFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, StreamWriteFeature.values(), writing()::isEnabled);
		MapperSettings.putAll(features, JsonReadFeature.values(), reading()::hasFormatFeature);
		MapperSettings.putAll(features, JsonWriteFeature.values(), writing()::hasFormatFeature);
		return features;
	}

	private List<Object> parts(JsonFactory factory) {
		JavaType keys = this.mapper.constructType(String.class);
		SerializationContext writingContext = this.mapper._serializationContext();
		DeserializationContext readingContext = this.mapper._deserializationContext();
		List<Object> parts = new ArrayList<>(
				List.of(this.mapper, factory, writingContext, readingContext, this.modules.deserializerFactory(),
						this.modules.classIntrospector(), writingContext.getDefaultNullValueSerializer(),
						writingContext.findKeySerializer(keys, null), readingContext.findKeyDeserializer(keys, null)));
		Stream
			.of(reading().getAnnotationIntrospector().allIntrospectors(),
					writing().getAnnotationIntrospector().allIntrospectors(), serializers().serializers(),
					serializers().serializerModifiers(), deserializers().deserializers(),
					deserializers().deserializerModifiers(), deserializers().valueInstantiators())
			.forEach((more) -> more.forEach(parts::add));
		return parts;
	}

	private Map<Option, Boolean> options(JsonFactory factory) {
		JsonFactoryBuilder builder = factory.rebuild();
		return Map.of(Option.ESCAPES, builder.characterEscapes() != null || builder.highestNonEscapedChar() != 0,
				Option.DECORATORS,
				builder.inputDecorator() != null || builder.outputDecorator() != null
						|| (builder.generatorDecorators() != null && !builder.generatorDecorators().isEmpty()),
				Option.DEFAULT_TYPING, reading().getDefaultTyper(null) != null, Option.ROOT_NAME,
				reading().useRootWrapping() || writing().useRootWrapping(), Option.VIEW,
				reading().getActiveView() != null || writing().getActiveView() != null, Option.PROBLEM_HANDLERS,
				reading().getProblemHandlers() != null, Option.DEFAULT_FORMAT,
				!JsonFormat.Value.empty().equals(reading().getDefaultPropertyFormat(Object.class)),
				Option.NULL_HANDLING, !JsonSetter.Value.empty().equals(reading().getDefaultNullHandling()),
				Option.SERIALIZER_FACTORY,
				!BeanSerializerFactory.instance.equals(this.mapper.rebuild().serializerFactory()), Option.MERGING,
				Boolean.TRUE.equals(reading().getDefaultMergeable()));
	}

	/** Shows what modules add, for which Jackson's factory has no public getter. */
	private static final class OpenFactory extends BeanSerializerFactory {

		OpenFactory(SerializerFactoryConfig config) {
			super(config);
		}

		@Override
		public SerializerFactory withConfig(SerializerFactoryConfig config) {
			return new OpenFactory(config);
		}

		SerializerFactoryConfig config() {
			return this._factoryConfig;
		}

	}

}
