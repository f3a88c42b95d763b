package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Calls a class's properties in turn. In a loop, each call would be a virtual one that
 * all classes share. Here the JIT compiler sees every part as a constant, and makes
 * straight code for the class. It trusts the fields of records alone to stay as they are,
 * so parts should be records.
 */
final class Unrolled {

	private static final MethodType CALL = MethodType.methodType(void.class, Object.class, Object.class);

	private static final MethodHandle RUN;

	static {
		try {
			RUN = MethodHandles.lookup().findVirtual(Part.class, "run", CALL);
		}
		catch (ReflectiveOperationException ex) {
			throw new LinkageError(ex.getMessage(), ex);
		}
	}

	private Unrolled() {
	}

	/** Gives a handle of the type {@code (Object, Object)void}. */
	static MethodHandle of(List<? extends Part<?, ?>> parts) {
		if (parts.size() > 1) {
			int half = parts.size() / 2;
			return MethodHandles.foldArguments(of(parts.subList(half, parts.size())), of(parts.subList(0, half)));
		}
		return parts.isEmpty() ? MethodHandles.empty(CALL) : RUN.bindTo(parts.get(0));
	}

	interface Part<A, B> {

		void run(A first, B second) throws Throwable;

	}

}
