package dev.sluice.jdbc;

import java.beans.PropertyDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.core.namedparam.SqlParameterSource;
import org.springframework.util.ReflectionUtils;

/**
 * One named parameter of a statement, and how to find its value in a row.
 */
final class Parameter {

	private final String name;

	private final List<Member> path;

	Parameter(String name) {
		this.name = name;
		this.path = Arrays.stream(name.split("\\.")).map(Member::new).toList();
	}

	@Nullable Object valueIn(Object holder) {
		if (holder instanceof SqlParameterSource source) {
			if (!source.hasValue(this.name)) {
				throw missing(holder.getClass());
			}
			return toJdbc(source.getValue(this.name));
		}
		if (holder instanceof Map<?, ?> map && map.containsKey(this.name)) {
			return toJdbc(map.get(this.name));
		}
		Object value = holder;
		for (int i = 0; i < this.path.size() && value != null; i++) {
			value = this.path.get(i).get(value.getClass()).apply(value);
			value = (value instanceof Optional<?> optional) ? optional.orElse(null) : value;
		}
		return toJdbc(value);
	}

	/** Converts the common types that drivers refuse. */
	private static @Nullable Object toJdbc(@Nullable Object value) {
		if (value instanceof JsonNode node) {
			return switch (node.getNodeType()) {
				case NULL, MISSING -> null;
				case STRING -> node.textValue();
				case BOOLEAN -> node.booleanValue();
				case NUMBER -> toJdbc(node.numberValue());
				default -> node.toString();
			};
		}
		if (value instanceof Instant instant) {
			return instant.atOffset(ZoneOffset.UTC);
		}
		if (value instanceof ZonedDateTime time) {
			return time.toOffsetDateTime();
		}
		if (value instanceof BigInteger number) {
			return new BigDecimal(number);
		}
		if (value instanceof BigDecimal number && number.getClass() != BigDecimal.class) {
			return new BigDecimal(number.unscaledValue(), number.scale());
		}
		return (value instanceof Enum<?> constant) ? constant.name() : value;
	}

	private SluiceException missing(Class<?> type) {
		return new SluiceException("The SQL has a parameter :" + this.name + ", which " + type.getName()
				+ " has no value for. Check its spelling, or give values with parameters(..).");
	}

	/** One step of the path, with its way of reading each class. */
	private final class Member extends ClassValue<Function<Object, @Nullable Object>> {

		private final String key;

		Member(String key) {
			this.key = key;
		}

		@Override
		protected Function<Object, @Nullable Object> computeValue(Class<?> type) {
			if (JsonNode.class.isAssignableFrom(type)) {
				return (holder) -> ((JsonNode) holder).get(this.key);
			}
			if (Map.class.isAssignableFrom(type)) {
				return (holder) -> ((Map<?, ?>) holder).get(this.key);
			}
			PropertyDescriptor property = BeanUtils.getPropertyDescriptor(type, this.key);
			Method getter = (property != null) ? property.getReadMethod() : ReflectionUtils.findMethod(type, this.key);
			if (getter != null) {
				ReflectionUtils.makeAccessible(getter);
				return (holder) -> ReflectionUtils.invokeMethod(getter, holder);
			}
			Field field = ReflectionUtils.findField(type, this.key);
			if (field == null || !Modifier.isPublic(field.getModifiers())) {
				throw missing(type);
			}
			ReflectionUtils.makeAccessible(field);
			return (holder) -> ReflectionUtils.getField(field, holder);
		}

	}

}
