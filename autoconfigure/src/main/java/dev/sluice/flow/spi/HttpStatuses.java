package dev.sluice.flow.spi;

import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * Reads the HTTP status from the exception of any client that offers it under one of the
 * usual names, as a number or as Spring's {@code HttpStatusCode}.
 */
final class HttpStatuses {

	private static final ClassValue<Optional<Method>> ACCESSORS = new ClassValue<>() {

		private final Set<String> names = Set.of("getStatusCode", "statusCode", "getStatus", "status", "value");

		@Override
		protected Optional<Method> computeValue(Class<?> type) {
			return Stream.of(type.getMethods())
				.filter((method) -> this.names.contains(method.getName()) && method.getParameterCount() == 0)
				.filter((method) -> !method.getName().equals("value") || !Throwable.class.isAssignableFrom(type))
				.filter(Method::trySetAccessible)
				.min(Comparator.comparing(Method::getName));
		}

	};

	private HttpStatuses() {
	}

	/** Gives the status, or 0 if there is none. */
	static int of(Throwable thrown) {
		Object status = read(thrown);
		Object number = (status == null || status instanceof Integer) ? status : read(status);
		return (number instanceof Integer code && code >= 100 && code <= 599) ? code : 0;
	}

	private static @Nullable Object read(Object holder) {
		try {
			Optional<Method> accessor = ACCESSORS.get(holder.getClass());
			return accessor.isPresent() ? accessor.get().invoke(holder) : null;
		}
		catch (ReflectiveOperationException | LinkageError ex) {
			return null;
		}
	}

}
