package dev.sluice.schema.avro;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

import org.apache.avro.Schema;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroName;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * The names, accessors and constructor of a Java record, as Avro sees them.
 */
final class JavaRecord {

	private static final ClassValue<JavaRecord> KNOWN = new ClassValue<>() {

		@Override
		protected JavaRecord computeValue(Class<?> type) {
			try {
				return new JavaRecord(type);
			}
			catch (ReflectiveOperationException ex) {
				throw new ConfigException("Cannot access the record " + type.getName() + ": " + ex.getMessage());
			}
		}

	};

	private final Class<?> type;

	private final List<Component> components = new ArrayList<>();

	private final MethodHandle constructor;

	private JavaRecord(Class<?> type) throws ReflectiveOperationException {
		this.type = type;
		MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
		RecordComponent[] declared = type.getRecordComponents();
		for (RecordComponent each : declared) {
			Field field = type.getDeclaredField(each.getName());
			AvroName renamed = field.getAnnotation(AvroName.class);
			MethodHandle getter = lookup.unreflect(each.getAccessor()).asType(MethodType.genericMethodType(1));
			this.components
				.add(new Component(this.components.size(), (renamed != null) ? renamed.value() : each.getName(),
						Stream.of(field.getAnnotationsByType(AvroAlias.class)).map(AvroAlias::alias).toList(), each,
						getter));
		}
		Class<?>[] parameters = Stream.of(declared).map(RecordComponent::getType).toArray(Class<?>[]::new);
		this.constructor = lookup.findConstructor(type, MethodType.methodType(void.class, parameters))
			.asType(MethodType.genericMethodType(declared.length))
			.asSpreader(Object[].class, declared.length);
	}

	static JavaRecord of(Class<?> type) {
		return KNOWN.get(type);
	}

	List<Component> components() {
		return this.components;
	}

	List<String> aliases() {
		return Stream.of(this.type.getAnnotationsByType(AvroAlias.class)).map(AvroAlias::alias).toList();
	}

	/** Tells whether a schema has this record's name. Avro ignores the namespace too. */
	boolean hasNameOf(Schema schema) {
		return schema.getType() == Schema.Type.RECORD
				&& (schema.getName().equals(this.type.getSimpleName()) || aliases().contains(schema.getName()));
	}

	/**
	 * Pairs a schema's fields with components: by name, else by alias, else by name
	 * without regard to case and underscores.
	 * @return the component of each field, or {@code null} where it has none
	 */
	@Nullable Component[] componentsOf(Schema schema) {
		@Nullable Component[] paired = new Component[schema.getFields().size()];
		List<Component> open = new ArrayList<>(this.components);
		List<BiPredicate<Component, String>> rules = List.of((each, name) -> each.name().equals(name),
				(each, name) -> each.aliases().contains(name), (each, name) -> loose(each.name()).equals(loose(name)));
		for (BiPredicate<Component, String> rule : rules) {
			for (Schema.Field field : schema.getFields()) {
				if (paired[field.pos()] == null) {
					paired[field.pos()] = open.stream()
						.filter((each) -> rule.test(each, field.name()))
						.findFirst()
						.orElse(null);
					open.remove(paired[field.pos()]);
				}
			}
		}
		return paired;
	}

	private static String loose(String name) {
		return name.replace("_", "").toLowerCase(Locale.ROOT);
	}

	Object create(@Nullable Object[] values) {
		try {
			return (Object) this.constructor.invokeExact(values);
		}
		catch (Throwable ex) {
			throw failure("the constructor of " + this.type.getName(), ex);
		}
	}

	// The exception's message may quote data, so only its class is named.
	private static MismatchException failure(String code, Throwable thrown) {
		if (thrown instanceof Error error) {
			throw error;
		}
		return new MismatchException(code + " threw " + thrown.getClass().getName());
	}

	record Component(int index, String name, List<String> aliases, RecordComponent declaration, MethodHandle getter) {

		@Nullable Object valueIn(Object row) {
			try {
				return (Object) this.getter.invokeExact(row);
			}
			catch (Throwable ex) {
				throw failure("its accessor", ex);
			}
		}

		/** Returns the value for a record that was written without this field. */
		@Nullable Object absentValue() {
			Class<?> type = this.declaration.getType();
			if (type.isPrimitive()) {
				return Array.get(Array.newInstance(type, 1), 0);
			}
			return (type == Optional.class) ? Optional.empty() : null;
		}

	}

}
