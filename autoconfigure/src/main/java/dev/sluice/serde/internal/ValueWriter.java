package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

import dev.sluice.serde.JsonCodec;

/**
 * Writes values of one declared type, never {@code null}: the commonest forms itself, and
 * all else through the mapper.
 */
interface ValueWriter {

	void write(Object value, Draft draft) throws Throwable;

	record OfMapper(JsonCodec<Object> mapper) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			draft.add(this.mapper.write(value));
		}

	}

	record OfString(OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			if (!draft.addString((String) value)) {
				this.otherwise.write(value, draft);
			}
		}

	}

	record OfWhole() implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			draft.addWhole(((Number) value).longValue());
		}

	}

	record OfDecimal(OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			if (!draft.addDecimal((BigDecimal) value)) {
				this.otherwise.write(value, draft);
			}
		}

	}

	/** For types with few values, each of which the mapper writes once. */
	record OfConstant(JsonCodec<Object> mapper, Map<Object, byte[]> texts) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			byte[] text = this.texts.get(value);
			draft.add((text != null) ? text : this.texts.computeIfAbsent(value, this.mapper::write));
		}

	}

	record OfList(Place element) implements ValueWriter {

		@Override
		public void write(Object list, Draft draft) throws Throwable {
			draft.open('[');
			for (Object value : (List<?>) list) {
				this.element.write(value, draft);
			}
			draft.close(']');
		}

	}

}
