package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Chains one call for each property of a class into a method handle. In a loop, each
 * would be a virtual call that all classes share. Here the JIT compiler sees every call
 * as a constant, and inlines it. It treats only the fields of records as constants, so
 * the calls should be records.
 */
final class UnrolledCalls {

	private static final MethodType CALL = MethodType.methodType(void.class, Object.class, Object.class);

	private static final MethodHandle RUN;

	static {
		try {
			RUN = MethodHandles.lookup().findVirtual(Call.class, "run", CALL);
		}
		catch (ReflectiveOperationException ex) {
			throw new LinkageError(ex.getMessage(), ex);
		}
	}

	private UnrolledCalls() {
	}

	/** Gives a handle of the type {@code (Object, Object)void}. */
	static MethodHandle of(List<? extends Call<?, ?>> calls) {
		if (calls.size() > 1) {
			int half = calls.size() / 2;
			return MethodHandles.foldArguments(of(calls.subList(half, calls.size())), of(calls.subList(0, half)));
		}
		return calls.isEmpty() ? MethodHandles.empty(CALL) : RUN.bindTo(calls.get(0));
	}

	interface Call<A, B> {

		void run(A first, B second) throws Throwable;

	}

}
