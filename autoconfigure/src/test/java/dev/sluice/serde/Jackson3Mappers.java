package dev.sluice.serde;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.CharacterEscapes;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.ext.javatime.deser.LocalDateTimeDeserializer;
import tools.jackson.databind.ext.javatime.ser.LocalDateSerializer;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.BeanSerializerFactory;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.ToStringSerializer;

/**
 * Jackson 3 mappers as applications set them up.
 */
final class Jackson3Mappers {

	private Jackson3Mappers() {
	}

	/** Those that must stay on the direct path. */
	static Stream<TestMapper> usual() {
		return Stream.concat(
				Stream.of(mapper("as it comes", (builder) -> builder),
						mapper("snake case",
								(builder) -> builder.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)),
						mapper("with a module for another type",
								module(new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance)
									.setMixInAnnotation(Path.class, Aliased.class)))),
				Stream
					.of(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_ABSENT, JsonInclude.Include.NON_EMPTY,
							JsonInclude.Include.NON_DEFAULT)
					.flatMap((rule) -> Stream.of(JsonInclude.Value.construct(rule, rule),
							JsonInclude.Value.construct(rule, null)))
					.map((rule) -> mapper(rule.toString(),
							(builder) -> builder.changeDefaultPropertyInclusion((old) -> rule))));
	}

	/** One for each feature, with that feature changed. */
	static Stream<TestMapper> withOneFeatureChanged() {
		return Stream
			.of(Stream.of(MapperFeature.values())
				.map((feature) -> mapper(feature.name(),
						(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(SerializationFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(DeserializationFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(EnumFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(StreamReadFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(StreamWriteFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(JsonReadFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(JsonWriteFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))),
					Stream.of(DateTimeFeature.values())
						.map((feature) -> mapper(feature.name(),
								(builder) -> builder.configure(feature, !feature.enabledByDefault()))))
			.flatMap(Function.identity());
	}

	@SuppressWarnings("MisusedWeekYear") // A common slip, which shows only around New
											// Year.
	static Stream<TestMapper> customized() {
		return Stream.of(
				mapper("time zone", (builder) -> builder.defaultTimeZone(TimeZone.getTimeZone("Europe/London"))),
				mapper("null handling",
						(builder) -> builder.changeDefaultNullHandling(
								(old) -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP))),
				mapper("content nulls",
						(builder) -> builder
							.changeDefaultNullHandling((old) -> JsonSetter.Value.forContentNulls(Nulls.SKIP))),
				mapper("default typing",
						(builder) -> builder.activateDefaultTyping(
								BasicPolymorphicTypeValidator.builder().allowIfBaseType(Object.class).build())),
				mapper("problem handler", (builder) -> builder.addHandler(new RefusingUnknown())),
				mapper("merging", (builder) -> builder.defaultMergeable(true)),
				mapper("list override",
						(builder) -> builder.withConfigOverride(List.class,
								(list) -> list.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.SKIP)))),
				mapper("map override",
						(builder) -> builder.withConfigOverride(Map.class,
								(map) -> map.setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("secret")))),
				mapper("long override",
						(builder) -> builder.withConfigOverride(Long.class,
								(type) -> type.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING)))),
				mapper("no integers as fractions",
						(builder) -> builder.withCoercionConfigDefaults(
								(rules) -> rules.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail))),
				mapper("fractions as null",
						(builder) -> builder.withCoercionConfig(Long.class,
								(rules) -> rules.setCoercion(CoercionInputShape.Float, CoercionAction.AsNull))),
				mapper("mix-in", (builder) -> builder.addMixIn(TestRows.Bean.class, Aliased.class)),
				mapper("mix-in for all", (builder) -> builder.addMixIn(Object.class, Ignoring.class)),
				mapper("introspector", (builder) -> builder.annotationIntrospector(new MaskingIntrospector())),
				mapper("serializer factory",
						(builder) -> builder.serializerFactory(
								BeanSerializerFactory.instance.withSerializerModifier(new MaskingNulls()))),
				mapper("modifier", module(new SimpleModule().setSerializerModifier(new MaskingNulls()))),
				mapper("masking by property",
						module(new SimpleModule().addSerializer(String.class, new MaskingByName()))),
				mapper("serializer for one kind of set",
						module(new SimpleModule().addSerializer(HashSet.class, ToStringSerializer.instance))),
				mapper("serializer for numbers",
						module(new SimpleModule().addSerializer(Number.class, ToStringSerializer.instance))),
				mapper("trimming", module(new SimpleModule().addDeserializer(String.class, new Trimming()))),
				mapper("keys",
						module(new SimpleModule().addKeySerializer(String.class, new HiddenKeys())
							.addKeyDeserializer(String.class, new OpenKeys()))),
				mapper("linked sets",
						module(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))),
				mapper("date formats",
						module(new SimpleModule()
							.addSerializer(new LocalDateSerializer(DateTimeFormatter.ofPattern("YYYY-MM-dd")))
							.addDeserializer(LocalDateTime.class,
									new LocalDateTimeDeserializer(
											DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss"))))),
				factory("escapes", (factory) -> factory.characterEscapes(new HtmlEscapes())),
				factory("highest character", (factory) -> factory.highestNonEscapedChar(0xFF)),
				factory("quotes", (factory) -> factory.quoteChar('\'')),
				factory("slashes", (factory) -> factory.enable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)),
				factory("decorator",
						(factory) -> factory.addDecorator((owner, generator) -> new MaskingGenerator(generator))),
				factory("short strings",
						(factory) -> factory
							.streamReadConstraints(StreamReadConstraints.builder().maxStringLength(25).build())),
				factory("short names",
						(factory) -> factory
							.streamReadConstraints(StreamReadConstraints.builder().maxNameLength(7).build())),
				factory("short numbers",
						(factory) -> factory
							.streamReadConstraints(StreamReadConstraints.builder().maxNumberLength(7).build())),
				factory("few tokens",
						(factory) -> factory
							.streamReadConstraints(StreamReadConstraints.builder().maxTokenCount(20).build())),
				factory("flat", (factory) -> factory
					.streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(2).build())));
	}

	private static UnaryOperator<JsonMapper.Builder> module(SimpleModule module) {
		return (builder) -> builder.addModule(module);
	}

	static TestMapper mapper(String name, UnaryOperator<JsonMapper.Builder> change) {
		return TestMapper.of(name, change.apply(builder(new JsonFactoryBuilder())).build());
	}

	private static TestMapper factory(String name, UnaryOperator<JsonFactoryBuilder> change) {
		return TestMapper.of(name, builder(change.apply(new JsonFactoryBuilder())).build());
	}

	private static JsonMapper.Builder builder(JsonFactoryBuilder factory) {
		return JsonMapper.builder(factory.build());
	}

	interface Aliased {

		@JsonAlias("unknown")
		String getSomeText();

	}

	@JsonIgnoreProperties("id")
	interface Ignoring {

	}

	static class Masking extends ValueSerializer<Object> {

		@Override
		public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
			generator.writeString("***");
		}

	}

	/** It is Jackson's own serializer unless it is asked about the one property. */
	static final class MaskingByName extends Masking {

		@Override
		public ValueSerializer<?> createContextual(SerializationContext context, BeanProperty property) {
			return (property != null && property.getName().equals("labels")) ? this : ToStringSerializer.instance;
		}

	}

	static final class MaskingIntrospector extends JacksonAnnotationIntrospector {

		@Override
		public Object findContentSerializer(MapperConfig<?> config, Annotated member) {
			return member.getName().equals("labels") ? new Masking() : null;
		}

	}

	static final class MaskingNulls extends ValueSerializerModifier {

		@Override
		public List<BeanPropertyWriter> changeProperties(SerializationConfig config, BeanDescription.Supplier bean,
				List<BeanPropertyWriter> properties) {
			properties.forEach((property) -> property.assignNullSerializer(new Masking()));
			return properties;
		}

	}

	static final class MaskingGenerator extends JsonGeneratorDelegate {

		MaskingGenerator(JsonGenerator generator) {
			super(generator, false);
		}

		@Override
		public JsonGenerator writeString(String text) {
			return super.writeString(text.replace("b c", "***"));
		}

	}

	static final class HtmlEscapes extends CharacterEscapes {

		@Override
		public int[] getEscapeCodesForAscii() {
			int[] codes = standardAsciiEscapesForJSON();
			codes['<'] = ESCAPE_STANDARD;
			return codes;
		}

		@Override
		public SerializableString getEscapeSequence(int character) {
			return null;
		}

	}

	static final class Trimming extends ValueDeserializer<String> {

		@Override
		public String deserialize(JsonParser parser, DeserializationContext context) {
			parser.skipChildren();
			return parser.currentName() + parser.getValueAsString("").strip();
		}

	}

	static final class RefusingUnknown extends DeserializationProblemHandler {

		@Override
		public boolean handleUnknownProperty(DeserializationContext context, JsonParser parser,
				ValueDeserializer<?> deserializer, Object bean, String name) {
			throw new IllegalArgumentException();
		}

	}

	static final class OpenKeys extends KeyDeserializer {

		@Override
		public Object deserializeKey(String key, DeserializationContext context) {
			return key.replace("hidden", "open");
		}

	}

	static final class HiddenKeys extends ValueSerializer<String> {

		@Override
		public void serialize(String key, JsonGenerator generator, SerializationContext context) {
			generator.writeName(key.replace("secret", "hidden"));
		}

	}

}
