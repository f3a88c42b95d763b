package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes objects of exactly one class, through its getters and fields.
 */
final class BeanWriter implements ValueWriter {

	private final Class<?> type;

	private final OfMapper otherwise;

	private final List<Property> properties = new ArrayList<>();

	private MethodHandle all = Unrolled.of(List.of());

	BeanWriter(Class<?> type, OfMapper otherwise) {
		this.type = type;
		this.otherwise = otherwise;
	}

	/**
	 * Adds the properties. They come after construction, because a class may contain
	 * itself.
	 */
	void add(List<Property> added) {
		this.properties.addAll(added);
		this.all = Unrolled.of(this.properties);
	}

	/** Each call of the mapper has a price of its own, so only a few may be needed. */
	boolean beatsTheMapper() {
		return 4 * this.properties.stream()
			.filter((property) -> property.place().values() instanceof OfMapper)
			.count() <= this.properties.size();
	}

	@Override
	public void write(Object bean, Draft draft) throws Throwable {
		if (bean.getClass() != this.type) {
			this.otherwise.write(bean, draft);
			return;
		}
		draft.open('{');
		this.all.invokeExact(bean, (Object) draft);
		draft.close('}');
	}

	record Property(MethodHandle getter, Place place) implements Unrolled.Part<Object, Draft> {

		@Override
		public void run(Object bean, Draft draft) throws Throwable {
			this.place.write((Object) this.getter.invokeExact(bean), draft);
		}

	}

}
