package dev.sluice.flow.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Failures;

/**
 * Wraps an object of the SPI in a proxy. Unlike a class that delegates, a proxy also
 * passes on the default methods that an interface gains later.
 */
@FunctionalInterface
interface Interception {

	@Nullable Object handle(Call call);

	/**
	 * Wraps a target as the given interface, and as those of the others that it has too.
	 */
	static <I> I wrap(Class<? super I> type, I target, Interception interception, Class<?>... others) {
		Class<?>[] types = Stream.concat(Stream.of(type), Stream.of(others).filter((other) -> other.isInstance(target)))
			.toArray(Class<?>[]::new);
		@SuppressWarnings("unchecked") // Callers pass the interface that I stands for.
		I proxy = (I) Proxy.newProxyInstance(type.getClassLoader(), types,
				(self, method, arguments) -> method.getName().equals("equals") ? isSame(self, arguments[0])
						: interception
							.handle(new Call(target, method, (arguments != null) ? arguments : new Object[0])));
		return proxy;
	}

	@SuppressWarnings("ReferenceEquality")
	private static boolean isSame(Object proxy, @Nullable Object other) {
		return proxy == other;
	}

	/** A call that has not reached its target yet. */
	final class Call {

		private final Object target;

		private final Method method;

		private final Object[] arguments;

		private Call(Object target, Method method, Object[] arguments) {
			this.target = target;
			this.method = method;
			this.arguments = arguments;
		}

		String name() {
			return this.method.getName();
		}

		Object argument(int index) {
			return this.arguments[index];
		}

		@Nullable Object proceed() {
			try {
				return this.method.invoke(this.target, this.arguments);
			}
			catch (InvocationTargetException ex) {
				if (ex.getCause() instanceof Error error) {
					throw error;
				}
				throw (ex.getCause() instanceof RuntimeException unchecked) ? unchecked : Failures.wrap(ex);
			}
			catch (IllegalAccessException ex) {
				throw new IllegalStateException(ex);
			}
		}

	}

}
