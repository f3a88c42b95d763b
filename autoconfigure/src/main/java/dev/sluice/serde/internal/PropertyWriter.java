package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;

/**
 * Writes one property of a record or bean, unless the mapper's inclusion rule omits it.
 *
 * @param name its name in JSON
 * @param getter gives its value
 * @param omission which values are left out
 * @param values writes the other values, except {@code null}
 */
record PropertyWriter(EncodedName name, MethodHandle getter, Omission omission,
		ValueWriter values) implements UnrolledCalls.Call<Object, JsonOutputBuffer> {

	@Override
	public void run(Object bean, JsonOutputBuffer out) throws Throwable {
		Object value = (Object) this.getter.invokeExact(bean);
		if (this.omission.omits(value, this.values)) {
			return;
		}
		out.add(this.name);
		if (value == null) {
			out.addNull();
		}
		else {
			this.values.write(value, out);
		}
		out.endMember();
	}

}
