package dev.sluice.schema.avro;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Creates the data models with which Avro's own readers and writers handle generic rows
 * and generated classes.
 */
final class AvroModels {

	private AvroModels() {
	}

	static GenericData generic(boolean logicalTypes) {
		// The fast reader loads the classes that a schema names in java-class properties.
		GenericData model = new GenericData().setFastReaderEnabled(false);
		if (logicalTypes) {
			Stream
				.<Conversion<?>>of(new Conversions.DecimalConversion(), new Conversions.BigDecimalConversion(),
						new Conversions.UUIDConversion(), new TimeConversions.DateConversion(),
						new TimeConversions.TimeMillisConversion(), new TimeConversions.TimeMicrosConversion(),
						new TimeConversions.TimestampMillisConversion(),
						new TimeConversions.TimestampMicrosConversion(), new TimeConversions.TimestampNanosConversion(),
						new TimeConversions.LocalTimestampMillisConversion(),
						new TimeConversions.LocalTimestampMicrosConversion(),
						new TimeConversions.LocalTimestampNanosConversion())
				.forEach(model::addLogicalTypeConversion);
		}
		return model;
	}

	static boolean isGenerated(Class<?> type) {
		return SpecificRecordBase.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
	}

	/**
	 * Creates an empty instance of a generated class, which knows its schema and
	 * conversions.
	 */
	static SpecificRecordBase prototype(Class<?> generated) {
		try {
			return (SpecificRecordBase) generated.getConstructor().newInstance();
		}
		catch (ReflectiveOperationException ex) {
			throw new ConfigException("Cannot create an instance of " + generated.getName() + ": " + ex);
		}
	}

	/**
	 * Creates a model that knows a generated class and the classes that its own schema
	 * refers to. It loads no other, and leaves Avro's global list of trusted classes as
	 * it is.
	 */
	static SpecificData specific(SpecificRecordBase prototype) {
		Map<String, Class<?>> classes = new HashMap<>();
		addClasses(prototype.getSchema(), prototype.getClass().getClassLoader(), classes);
		SpecificData model = new SpecificData(prototype.getClass().getClassLoader()) {

			@Override
			public @Nullable Class<?> getClass(Schema schema) {
				return isNamed(schema) ? classes.get(schema.getFullName()) : super.getClass(schema);
			}

		};
		prototype.getSpecificData().getConversions().forEach(model::addLogicalTypeConversion);
		return model;
	}

	private static void addClasses(Schema schema, ClassLoader loader, Map<String, Class<?>> classes) {
		if (isNamed(schema) && classes.putIfAbsent(schema.getFullName(), load(schema, loader)) != null) {
			return;
		}
		Stream<Schema> parts = switch (schema.getType()) {
			case RECORD -> schema.getFields().stream().map(Schema.Field::schema);
			case UNION -> schema.getTypes().stream();
			case ARRAY -> Stream.of(schema.getElementType());
			case MAP -> Stream.of(schema.getValueType());
			default -> Stream.of();
		};
		parts.forEach((part) -> addClasses(part, loader, classes));
	}

	private static Class<?> load(Schema schema, ClassLoader loader) {
		try {
			return Class.forName(SpecificData.getClassName(schema), false, loader);
		}
		catch (ClassNotFoundException ex) {
			throw new ConfigException("The generated class of " + schema.getFullName() + " is not on the class path");
		}
	}

	private static boolean isNamed(Schema schema) {
		return schema.getType() == Schema.Type.RECORD || schema.getType() == Schema.Type.ENUM
				|| schema.getType() == Schema.Type.FIXED;
	}

}
