package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.sluice.serde.JsonCodec;

/**
 * Writes values of one declared type, never {@code null}: the commonest forms itself, and
 * all else through the mapper.
 */
interface ValueWriter {

	void write(Object value, Draft draft) throws Throwable;

	/**
	 * Each class is a new case, as some are written otherwise alone than in their place.
	 */
	record OfMapper(JsonCodec<Object> mapper, Set<Class<?>> confirmed) implements ValueWriter {

		OfMapper(JsonCodec<Object> mapper) {
			this(mapper, ConcurrentHashMap.newKeySet());
		}

		@Override
		public void write(Object value, Draft draft) {
			if (!this.confirmed.contains(value.getClass())) {
				draft.addNovelty(() -> this.confirmed.add(value.getClass()));
			}
			draft.add(this.mapper.write(value));
		}

		boolean agreesWith(ValueWriter other, List<?> samples) {
			try {
				for (Object sample : samples) {
					Draft draft = new Draft(new byte[0]);
					other.write(sample, draft);
					if (!Arrays.equals(draft.toBytes(), this.mapper.write(sample))) {
						return false;
					}
				}
				return true;
			}
			catch (Throwable ex) {
				return false;
			}
		}

		/** Gives the first writer that agrees with the mapper, or else this one. */
		ValueWriter orFirstAlike(Stream<ValueWriter> others, List<?> samples) {
			return others.filter((other) -> agreesWith(other, samples)).findFirst().orElse(this);
		}

	}

	record OfSpelled(Spelling spelling, OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			String text = this.spelling.print().apply(value);
			if (text == null || !draft.addPlainString(text)) {
				this.otherwise.write(value, draft);
			}
		}

	}

	/** For doubles and floats, which Jackson can print in two ways. */
	record OfFloating(boolean shortest, OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object value, Draft draft) {
			double number = ((Number) value).doubleValue();
			if (Double.isFinite(number)) {
				draft.addLiteral((value instanceof Float) ? NumberOutput.toString((float) number, this.shortest)
						: NumberOutput.toString(number, this.shortest));
			}
			else {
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

	record OfCollection(Place element, OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object collection, Draft draft) throws Throwable {
			if (!PlainClasses.isTheJdks(collection.getClass())) {
				this.otherwise.write(collection, draft);
				return;
			}
			draft.open('[');
			for (Object value : (Collection<?>) collection) {
				this.element.write(value, draft);
			}
			draft.close(']');
		}

	}

	record OfMap(ValueWriter keys, Place value, OfMapper otherwise) implements ValueWriter {

		@Override
		public void write(Object map, Draft draft) throws Throwable {
			if (!PlainClasses.isTheJdks(map.getClass())) {
				this.otherwise.write(map, draft);
				return;
			}
			draft.open('{');
			for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
				this.keys.write(entry.getKey(), draft);
				draft.endName();
				this.value.write(entry.getValue(), draft);
			}
			draft.close('}');
		}

	}

}
