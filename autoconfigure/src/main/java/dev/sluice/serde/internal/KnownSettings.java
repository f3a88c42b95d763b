package dev.sluice.serde.internal;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;

import dev.sluice.serde.JsonMapping;

/**
 * Checks that all of a mapper's settings are on the list of those under which the direct
 * codec gives the mapper's results.
 */
final class KnownSettings {

	/** The classes of a mapper's parts, below the package of either Jackson. */
	private static final Set<String> JACKSON_PARTS = Set.of("core.JsonFactory", "core.json.JsonFactory",
			"databind.MappingJsonFactory", "databind.ObjectMapper", "databind.json.JsonMapper",
			"databind.introspect.BasicClassIntrospector", "databind.introspect.JacksonAnnotationIntrospector",
			"module.paramnames.ParameterNamesAnnotationIntrospector", "databind.ser.BeanSerializerFactory",
			"databind.deser.BeanDeserializerFactory", "databind.ser.DefaultSerializerProvider$Impl",
			"databind.ser.SerializationContextExt$Impl", "databind.deser.DefaultDeserializationContext$Impl",
			"databind.deser.DeserializationContextExt$Impl", "databind.ser.std.NullSerializer",
			"databind.ser.std.StdKeySerializers$StringKeySerializer",
			"databind.ser.jdk.JDKKeySerializers$StringKeySerializer", "databind.deser.std.StdKeyDeserializer$StringKD",
			"databind.deser.jdk.JDKKeyDeserializer$StringKD",
			// What these three hold is checked for each class of a row.
			"databind.module.SimpleSerializers", "databind.module.SimpleDeserializers",
			"datatype.jsr310.JavaTimeModule$JavaTimeSerializers",
			// These concern only Optional, streams, Month and ZoneId.
			"datatype.jdk8.Jdk8Serializers", "datatype.jdk8.Jdk8Deserializers", "datatype.jsr310.JavaTimeModule$1",
			"datatype.jsr310.ser.JavaTimeSerializerModifier", "datatype.jsr310.deser.JavaTimeDeserializerModifier",
			"databind.ext.javatime.JavaTimeInitializer$1");

	/** Spring Data adds these to a web application's mapper. They only log a warning. */
	private static final Set<String> SPRING_PARTS = Set.of(
			"org.springframework.data.web.config.SpringDataJacksonConfiguration$PageModule$WarningLoggingModifier",
			"org.springframework.data.web.config.SpringDataJackson3Configuration$PageModule$WarningLoggingModifier");

	private KnownSettings() {
	}

	static void checkForReading(MapperSettings settings) {
		check(settings, KnownFeatures.READING);
		MapperSettings.Limits limits = settings.limits();
		if (limits.readDepth() < JsonMapping.MAX_DEPTH || limits.nameLength() < JsonInput.MAX_NAME_LENGTH
				|| limits.numberLength() < JsonInput.MAX_NUMBER_LENGTH) {
			throw new NeedsMapperException("the mapper has tighter limits for reading");
		}
	}

	static void checkForWriting(MapperSettings settings, MapperView mapper) {
		check(settings, KnownFeatures.WRITING);
		if (settings.limits().writeDepth() < JsonOutputBuffer.MAX_DEPTH) {
			throw new NeedsMapperException("the mapper has a tighter limit for writing");
		}
		// A JsonFactory has no getter for its quote character.
		if (mapper.codecOf(String.class).write("")[0] != '"') {
			throw new NeedsMapperException("the mapper has another quote character");
		}
	}

	private static void check(MapperSettings settings, KnownFeatures.Rule rule) {
		settings.features().forEach(rule::check);
		settings.options().forEach((option, set) -> {
			if (set) {
				throw new NeedsMapperException(
						"the mapper has settings for " + option.name().toLowerCase(Locale.ROOT).replace('_', ' '));
			}
		});
		for (Object part : settings.parts()) {
			String name = part.getClass().getName();
			Matcher jackson = KnownClasses.JACKSON_CLASS.matcher(name);
			if (jackson.matches() ? !JACKSON_PARTS.contains(jackson.group(1)) : !SPRING_PARTS.contains(name)) {
				throw new NeedsMapperException("the mapper uses " + name);
			}
		}
	}

}
