package dev.sluice.serde.internal;

import java.util.Collection;
import java.util.concurrent.atomic.AtomicInteger;

import org.jspecify.annotations.Nullable;

/**
 * Where values are written: a property, or the elements of a collection or map.
 *
 * @param name the property's name
 * @param omitsNull whether the mapper leaves out a null here
 * @param values writes the other values
 * @param confirmed the cases that the mapper has confirmed, as bits
 */
record Place(@Nullable Name name, boolean omitsNull, ValueWriter values, AtomicInteger confirmed) {

	Place(@Nullable Name name, boolean omitsNull, ValueWriter values) {
		this(name, omitsNull, values, new AtomicInteger());
	}

	void write(@Nullable Object value, Draft draft) throws Throwable {
		// Settings can single out null, and a list that is empty or has one element.
		int situation = (value == null) ? 8 : (this.values instanceof ValueWriter.OfCollection)
				? 1 << Math.min(2, ((Collection<?>) value).size()) : 4;
		if ((this.confirmed.getPlain() & situation) == 0) {
			draft.addNovelty(() -> this.confirmed.updateAndGet((known) -> known | situation));
		}
		if (value == null && this.omitsNull) {
			return;
		}
		if (this.name != null) {
			draft.add(this.name);
		}
		if (value == null) {
			draft.addLiteral("null");
		}
		else {
			this.values.write(value, draft);
		}
		draft.endMember();
	}

}
