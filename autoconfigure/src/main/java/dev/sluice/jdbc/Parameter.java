package dev.sluice.jdbc;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.util.ClassUtils;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonMapping;

/**
 * A named parameter of a statement, which finds its value in a row. Thread-safe.
 */
final class Parameter {

	private final String name;

	private final JsonMapping mapping;

	private final List<Segment> path;

	private final ValueConverter converter;

	Parameter(String name, JsonMapping mapping) {
		this.name = name;
		this.mapping = mapping;
		this.path = Arrays.stream(name.split("\\.")).map(Segment::new).toList();
		this.converter = new ValueConverter(":" + name, mapping);
	}

	/** Returns the value to bind, or {@link Absent#VALUE} if a map or tree lacks it. */
	@Nullable Object valueIn(Object row) {
		if (row instanceof SqlParameterSource source) {
			if (!source.hasValue(this.name)) {
				throw noSuchProperty(row.getClass());
			}
			return this.converter.toJdbc(source.getValue(this.name));
		}
		if (row instanceof Map<?, ?> map && map.containsKey(this.name)) {
			return this.converter.toJdbc(map.get(this.name));
		}
		Object owner = row;
		boolean declared = false;
		for (int i = 0;; i++) {
			Accessor accessor = this.path.get(i).accessorFor(owner.getClass(), declared);
			Object value = ValueConverter.unwrap(accessor.read(owner));
			if (value == null || value instanceof Absent) {
				return value;
			}
			if (i == this.path.size() - 1) {
				return (accessor instanceof PropertyAccessor property && ValueConverter.isBoundAsJson(value))
						? this.converter.toJdbc(property.readAsJson(owner, value)) : this.converter.toJdbc(value);
			}
			declared = accessor instanceof PropertyAccessor;
			owner = value;
		}
	}

	private SluiceException noSuchProperty(Class<?> type) {
		return new SluiceException("The SQL has a parameter :" + this.name + ", which " + type.getName()
				+ " has no value for. Check its spelling, or give values with parameters(..).");
	}

	private InvalidRowException notAnObject(String key, String found) {
		return new InvalidRowException("The parameter :" + this.name + " needs an object with the field " + key
				+ ", but the row has " + found + " there");
	}

	/** Reads one named member of the objects of one class. */
	interface Accessor {

		@Nullable Object read(Object owner);

	}

	/** The part of a parameter's name between two dots. */
	private final class Segment {

		private final String key;

		private final Map<Class<?>, Accessor> accessors = new ConcurrentHashMap<>();

		Segment(String key) {
			this.key = key;
		}

		/**
		 * Finds the accessor for a class.
		 * @param declared whether a class's property, and not the data, has this type
		 */
		Accessor accessorFor(Class<?> type, boolean declared) {
			Accessor known = this.accessors.get(type);
			return (known != null) ? known : this.accessors.computeIfAbsent(type, (unknown) -> create(type, declared));
		}

		private Accessor create(Class<?> type, boolean declared) {
			if (Map.class.isAssignableFrom(type)) {
				return (owner) -> ((Map<?, ?>) owner).containsKey(this.key) ? ((Map<?, ?>) owner).get(this.key)
						: Absent.VALUE;
			}
			JsonTrees trees = JsonTrees.of(type);
			if (trees != null) {
				return (owner) -> {
					String kind = trees.kind(owner);
					if (!kind.equals("OBJECT")) {
						throw notAnObject(this.key, "a JSON value of type " + kind);
					}
					return trees.field(owner, this.key);
				};
			}
			Accessor property = PropertyAccessor.find(type, this.key, Parameter.this.mapping);
			if (property != null) {
				return property;
			}
			if (!declared && isScalarOrList(type)) {
				throw notAnObject(this.key, "a value of class " + type.getSimpleName());
			}
			throw noSuchProperty(type);
		}

		private static boolean isScalarOrList(Class<?> type) {
			return type == String.class || type.isArray() || Collection.class.isAssignableFrom(type)
					|| Number.class.isAssignableFrom(type) || ClassUtils.isPrimitiveWrapper(type);
		}

	}

}
