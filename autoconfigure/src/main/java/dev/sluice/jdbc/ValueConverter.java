package dev.sluice.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.util.ClassUtils;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.JsonMapping;

/**
 * Turns a parameter's value into one that a driver binds, and refuses values that a
 * driver would silently change.
 */
final class ValueConverter {

	// The limits of PostgreSQL's numeric type. Its driver sends a wrong number beyond
	// them.
	private static final int MAX_INTEGER_DIGITS = 131_072;

	private static final int MAX_FRACTION_DIGITS = 16_383;

	/** Classes that extend or implement a type of these packages go to the driver. */
	private static final List<String> JDBC_PACKAGES = List.of("java.sql.", "org.springframework.jdbc.",
			"org.postgresql.", "org.h2.", "org.hsqldb.", "oracle.", "com.mysql.", "org.mariadb.", "com.microsoft.",
			"microsoft.sql.", "org.locationtech.jts.");

	private static final List<Class<?>> SCALARS = List.of(Enum.class, Number.class, CharSequence.class, Date.class,
			Calendar.class, InputStream.class, Reader.class);

	private static final ClassValue<Boolean> BOUND_AS_JSON = new ClassValue<>() {

		@Override
		protected Boolean computeValue(Class<?> type) {
			if (type.isArray()) {
				return get(type.getComponentType());
			}
			return Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)
					|| (isApplicationClass(type) && JsonTrees.of(type) == null && !isJdbcType(type)
							&& SCALARS.stream().noneMatch((scalar) -> scalar.isAssignableFrom(type)));
		}

	};

	/** The parameter or column, as messages name it. */
	private final String target;

	private final JsonMapping mapping;

	ValueConverter(String target, JsonMapping mapping) {
		this.target = target;
		this.mapping = mapping;
	}

	static @Nullable Object unwrap(@Nullable Object value) {
		return (value instanceof Optional<?> optional) ? optional.orElse(null) : value;
	}

	/** Whether the value is a nested object, a collection or a map. */
	static boolean isBoundAsJson(Object value) {
		return !(value instanceof String || value instanceof Number) && BOUND_AS_JSON.get(value.getClass());
	}

	static boolean isApplicationClass(Class<?> type) {
		ClassLoader loader = type.getClassLoader();
		return loader != null && !loader.equals(ClassLoader.getPlatformClassLoader());
	}

	private static boolean isJdbcType(Class<?> type) {
		return Stream
			.concat(Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass),
					ClassUtils.getAllInterfacesForClassAsSet(type).stream())
			.anyMatch((supertype) -> JDBC_PACKAGES.stream().anyMatch(supertype.getName()::startsWith));
	}

	/** Returns what the application's mapper writes for a value. */
	static JsonNode toTree(Object value, JsonMapping mapping) {
		return Objects.requireNonNull(mapping.codec(JsonNode.class).read(mapping.codec(Object.class).write(value)));
	}

	@Nullable Object toJdbc(@Nullable Object wrapped) {
		Object value = unwrap(wrapped);
		if (value == null) {
			return null;
		}
		if (value instanceof String text) {
			checkText(text);
			return text;
		}
		if (value instanceof Number number) {
			return toJdbcNumber(number);
		}
		if (value instanceof Instant instant) {
			return instant.atOffset(ZoneOffset.UTC);
		}
		if (value instanceof ZonedDateTime time) {
			return time.toOffsetDateTime();
		}
		if (value instanceof Enum<?> constant) {
			return constant.name();
		}
		JsonTrees trees = JsonTrees.of(value.getClass());
		if (trees != null) {
			return toJdbc(trees.value(value));
		}
		if (isBoundAsJson(value)) {
			return toJdbc(toTree(value, this.mapping));
		}
		checkContent(value);
		return value;
	}

	Number toJdbcNumber(Number number) {
		if (number instanceof BigInteger whole) {
			return toJdbcNumber(new BigDecimal(whole));
		}
		if (!(number instanceof BigDecimal decimal)) {
			return number;
		}
		if (decimal.scale() > MAX_FRACTION_DIGITS
				|| (long) decimal.precision() - decimal.scale() > MAX_INTEGER_DIGITS) {
			throw new InvalidRowException("The number for " + this.target + " has more than " + MAX_INTEGER_DIGITS
					+ " digits before the decimal point, or more than " + MAX_FRACTION_DIGITS + " after it");
		}
		// Some drivers refuse subclasses.
		return (decimal.getClass() == BigDecimal.class) ? decimal
				: new BigDecimal(decimal.unscaledValue(), decimal.scale());
	}

	/** Checks the texts and numbers inside a value that goes to the driver as it is. */
	private void checkContent(@Nullable Object value) {
		if (value instanceof CharSequence || value instanceof Character) {
			checkText(value.toString());
		}
		else if (value instanceof Number number) {
			toJdbcNumber(number);
		}
		else if (value instanceof SqlParameterValue typed) {
			checkContent(typed.getValue());
		}
		else if (value instanceof Object[] elements) {
			Stream.of(elements).forEach(this::checkContent);
		}
	}

	void checkText(String text) {
		for (int i = 0; i < text.length(); i++) {
			if (Character.isSurrogate(text.charAt(i))) {
				if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
					throw new InvalidRowException(
							"The text for " + this.target + " has a lone surrogate, which UTF-8 cannot encode");
				}
				i++;
			}
		}
	}

}
