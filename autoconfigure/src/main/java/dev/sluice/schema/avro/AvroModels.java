package dev.sluice.schema.avro;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * Creates the data models that say which Java objects generic rows and generated classes
 * hold.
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

	static byte[] encodeDefault(Schema.Field field) {
		try {
			GenericData model = generic(false);
			AvroOutput out = new AvroOutput();
			new GenericDatumWriter<>(field.schema(), model).write(model.getDefaultValue(field),
					EncoderFactory.get().directBinaryEncoder(out, null));
			return out.toByteArray();
		}
		catch (IOException | RuntimeException ex) {
			throw new MismatchException("is missing, and its default is invalid").under(field.name());
		}
	}

	/** Tells whether a conversion is Avro's own for a kind of decimal. */
	static boolean convertsToBigDecimal(@Nullable Conversion<?> conversion) {
		return conversion != null && (conversion.getClass() == Conversions.DecimalConversion.class
				|| conversion.getClass() == Conversions.BigDecimalConversion.class);
	}

	/** Creates the values of a string field to which a generated class gives a class. */
	static Function<String, Object> fromString(String className, GenericData model) {
		try {
			Constructor<?> constructor = Class.forName(className, false, model.getClassLoader())
				.getConstructor(String.class);
			return (text) -> {
				try {
					return constructor.newInstance(text);
				}
				catch (ReflectiveOperationException ex) {
					throw new MismatchException("is not a valid " + className);
				}
			};
		}
		catch (ReflectiveOperationException ex) {
			throw new MismatchException("needs a public constructor of " + className + " that takes a String");
		}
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
		// Classes from Avro 1.8 know their conversions only by field.
		classes.values()
			.stream()
			.filter(AvroModels::isGenerated)
			.map(AvroModels::prototype)
			.flatMap((each) -> each.getSchema()
				.getFields()
				.stream()
				.<Conversion<?>>map((field) -> each.getConversion(field.pos())))
			.filter(Objects::nonNull)
			.forEach(model::addLogicalTypeConversion);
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
