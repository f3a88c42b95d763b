package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.util.List;

/**
 * Writes objects of exactly one class, through its getters and fields.
 */
final class BeanWriter implements ValueWriter {

	private final Class<?> type;

	private MethodHandle properties = UnrolledCalls.of(List.of());

	BeanWriter(Class<?> type) {
		this.type = type;
	}

	/** They are set after construction, because a class may contain itself. */
	void setProperties(List<PropertyWriter> properties) {
		this.properties = UnrolledCalls.of(properties);
	}

	@Override
	public void write(Object bean, JsonOutputBuffer out) throws Throwable {
		if (bean.getClass() != this.type) {
			throw NeedsMapperException.unusualValue();
		}
		out.open('{');
		this.properties.invokeExact(bean, (Object) out);
		out.close('}');
	}

}
