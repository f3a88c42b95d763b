package dev.sluice.serde;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.DeserializerFactoryConfig;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.cfg.SerializerFactoryConfig;
import com.fasterxml.jackson.databind.deser.BasicDeserializerFactory;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.ser.BasicSerializerFactory;
import dev.sluice.serde.internal.MapperSettings;
import dev.sluice.serde.internal.MapperSettings.Option;

/**
 * Collects the settings of a Jackson 2 mapper that apply to every class.
 *
 * @param mapper the application's mapper
 * @param reader the reader that Sluice has made from it
 * @param writer the writer that Sluice has made from it
 */
record Jackson2Settings(ObjectMapper mapper, ObjectReader reader, ObjectWriter writer) {

	DeserializationConfig reading() {
		return this.reader.getConfig();
	}

	SerializationConfig writing() {
		return this.writer.getConfig();
	}

	DeserializationContext readingContext() {
		return ((DefaultDeserializationContext) this.mapper.getDeserializationContext())
			.createDummyInstance(this.mapper.getDeserializationConfig());
	}

	DeserializerFactoryConfig deserializers() {
		return ((BasicDeserializerFactory) this.mapper.getDeserializationContext().getFactory()).getFactoryConfig();
	}

	SerializerFactoryConfig serializers() {
		return ((BasicSerializerFactory) this.mapper.getSerializerFactory()).getFactoryConfig();
	}

	MapperSettings describe() throws IOException {
		JsonFactory factory = this.mapper.getFactory();
		StreamReadConstraints limits = factory.streamReadConstraints();
		return new MapperSettings(features(factory), parts(factory), options(factory),
				new MapperSettings.Limits(limits.getMaxNestingDepth(),
						factory.streamWriteConstraints().getMaxNestingDepth(), limits.getMaxStringLength(),
						limits.getMaxNameLength(), limits.getMaxNumberLength(),
						limits.hasMaxDocumentLength() ? limits.getMaxDocumentLength() : Long.MAX_VALUE,
						limits.hasMaxTokenCount() ? limits.getMaxTokenCount() : Long.MAX_VALUE),
				writing().hasExplicitTimeZone());
	}

	private Map<Enum<?>, Boolean> features(JsonFactory factory) throws IOException {
		Map<Enum<?>, Boolean> features = new LinkedHashMap<>();
		MapperSettings.putAll(features, MapperFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, DeserializationFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, SerializationFeature.values(), writing()::isEnabled);
		MapperSettings.putAll(features, EnumFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, JsonNodeFeature.values(), reading()::isEnabled);
		MapperSettings.putAll(features, JsonFactory.Feature.values(), factory::isEnabled);
		// Only a parser and a generator have the features of both the factory and the
		// mapper.
		try (JsonParser parser = this.reader.createParser(new byte[0]);
				JsonGenerator generator = this.writer.createGenerator(OutputStream.nullOutputStream())) {
			MapperSettings.putAll(features, JsonParser.Feature.values(), parser::isEnabled);
			MapperSettings.putAll(features, JsonGenerator.Feature.values(), generator::isEnabled);
		}
		return features;
	}

	private List<Object> parts(JsonFactory factory) throws IOException {
		JavaType keys = this.mapper.constructType(String.class);
		SerializerProvider writingContext = this.mapper.getSerializerProviderInstance();
		DeserializationContext readingContext = readingContext();
		List<Object> parts = new ArrayList<>(List.of(this.mapper, factory, writingContext, readingContext,
				this.mapper.getSerializerFactory(), readingContext.getFactory(), reading().getClassIntrospector(),
				writing().getClassIntrospector(), writingContext.getDefaultNullValueSerializer(),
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
		OpenBuilder builder = new OpenBuilder(factory);
		return Map.of(Option.ESCAPES, builder.characterEscapes() != null || builder.highestNonEscapedChar() != 0,
				Option.DECORATORS,
				builder.inputDecorator() != null || builder.outputDecorator() != null || builder.decoratesGenerators(),
				Option.DEFAULT_TYPING, reading().getDefaultTyper(null) != null, Option.ROOT_NAME,
				reading().useRootWrapping() || writing().useRootWrapping(), Option.VIEW,
				reading().getActiveView() != null || writing().getActiveView() != null, Option.PROBLEM_HANDLERS,
				reading().getProblemHandlers() != null, Option.DEFAULT_FORMAT,
				!JsonFormat.Value.empty().equals(reading().getDefaultPropertyFormat(Object.class)),
				Option.NULL_HANDLING, !JsonSetter.Value.empty().equals(reading().getDefaultSetterInfo()),
				Option.MERGING, Boolean.TRUE.equals(reading().getDefaultMergeable()));
	}

	/** Shows a setting for which Jackson has no public getter. */
	private static final class OpenBuilder extends JsonFactoryBuilder {

		OpenBuilder(JsonFactory factory) {
			super(factory);
		}

		boolean decoratesGenerators() {
			return this._generatorDecorators != null && !this._generatorDecorators.isEmpty();
		}

	}

}
