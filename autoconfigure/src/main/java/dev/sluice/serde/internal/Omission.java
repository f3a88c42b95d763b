package dev.sluice.serde.internal;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Set;
import java.util.UUID;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * Which values an inclusion rule leaves out of a property or a map.
 *
 * @param nulls whether null values are left out
 * @param empties whether empty strings, collections and maps are left out
 * @param value one more value that is left out
 */
record Omission(boolean nulls, boolean empties, @Nullable Object value) {

	private static final Set<Type> WRAPPERS = Set.of(Boolean.class, Integer.class, Long.class, Double.class,
			Float.class, UUID.class);

	static Omission ofProperty(MapperView.Getter getter) {
		Object omitted = getter.omittedValue();
		if (omitted == JsonInclude.Include.NON_EMPTY) {
			return new Omission(getter.omitsNull(), true, null);
		}
		if (omitted != null && !KnownClasses.isJdkClass(omitted.getClass()) && !(omitted instanceof Enum)) {
			throw new NeedsMapperException(getter.name() + " has an inclusion filter");
		}
		return new Omission(getter.omitsNull(), false, omitted);
	}

	static Omission ofMapEntries(JsonInclude.Include rule, Type values) {
		return switch (rule) {
			case ALWAYS, USE_DEFAULTS -> new Omission(false, false, null);
			case NON_NULL, NON_ABSENT -> new Omission(true, false, null);
			case NON_EMPTY -> new Omission(true, true, null);
			default -> {
				// Jackson's versions differ on whether a wrapper has a default value.
				if (rule != JsonInclude.Include.NON_DEFAULT || WRAPPERS.contains(values)) {
					throw new NeedsMapperException("the rule " + rule + " applies to a map of " + values.getTypeName());
				}
				yield new Omission(true, values == String.class || values instanceof ParameterizedType, null);
			}
		};
	}

	boolean omits(@Nullable Object candidate, ValueWriter writer) {
		if (candidate == null) {
			return this.nulls;
		}
		return this.empties ? writer.isEmpty(candidate) : this.value != null && this.value.equals(candidate);
	}

}
