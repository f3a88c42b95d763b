package dev.sluice.serde.internal;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * Reads the usual forms of one type. For any other form it throws a
 * {@link RuntimeException}, and the mapper reads the whole record.
 */
interface ValueReader {

	/** Reads the next value, unless it is {@code null}, and moves past it. */
	Object read(JsonInput in);

	record OfString() implements ValueReader {

		@Override
		public Object read(JsonInput in) {
			return in.readString();
		}

	}

	record OfBoolean() implements ValueReader {

		@Override
		public Object read(JsonInput in) {
			return in.readBoolean();
		}

	}

	/**
	 * Reads ids, times and enum constants from strings.
	 *
	 * @param parse gives {@code null} for a string that is not in the usual form
	 */
	record OfParsed(Function<String, @Nullable Object> parse) implements ValueReader {

		@Override
		public Object read(JsonInput in) {
			Object value = this.parse.apply(in.readString());
			if (value == null) {
				throw NeedsMapperException.unusualValue();
			}
			return value;
		}

	}

	record OfCollection(Supplier<Collection<@Nullable Object>> empty, ValueReader elements) implements ValueReader {

		@Override
		public Object read(JsonInput in) {
			Collection<@Nullable Object> collection = this.empty.get();
			for (boolean more = in.enter('[', ']'); more; more = in.next(']')) {
				collection.add(in.skipNull() ? null : this.elements.read(in));
			}
			return collection;
		}

	}

	record OfMap(ValueReader values) implements ValueReader {

		@Override
		public Object read(JsonInput in) {
			Map<String, @Nullable Object> map = new LinkedHashMap<>();
			for (boolean more = in.enter('{', '}'); more; more = in.next('}')) {
				map.put(in.readName(), in.skipNull() ? null : this.values.read(in));
			}
			return map;
		}

	}

}
