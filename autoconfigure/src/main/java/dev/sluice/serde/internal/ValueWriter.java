package dev.sluice.serde.internal;

import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Writes values of one declared type: the commonest forms itself, and all else through
 * the mapper.
 */
final class ValueWriter {

	private static final int MOST_DEPTH = 100;

	private static final long SHORT_NUMBERS = 1_000_000_000_000_000_000L;

	private static final byte[] NULL = { 'n', 'u', 'l', 'l' };

	private final Kind kind;

	private final Class<?> type;

	private final JsonCodec<Object> mapper;

	/** An object's properties, or a list's one kind of element. */
	final List<Part> parts = new ArrayList<>();

	private final Map<Object, byte[]> constants = new ConcurrentHashMap<>();

	ValueWriter(Kind kind, Class<?> type, JsonCodec<Object> mapper) {
		this.kind = kind;
		this.type = type;
		this.mapper = mapper;
	}

	Kind kind() {
		return this.kind;
	}

	void write(Object value, Draft draft) throws Throwable {
		boolean written = switch (this.kind) {
			case STRING -> writeString((String) value, draft);
			case LITERAL -> writeLiteral(value, draft);
			case DECIMAL -> writeDecimal(value.toString(), draft);
			case ENUM -> {
				draft.add(this.constants.computeIfAbsent(value, this.mapper::write));
				yield true;
			}
			case LIST -> writeList((List<?>) value, draft);
			case OBJECT -> value.getClass() == this.type && writeObject(value, draft);
			case OTHER -> false;
		};
		if (!written) {
			draft.add(this.mapper.write(value));
		}
	}

	private static boolean writeString(String text, Draft draft) {
		draft.add('"');
		if (!draft.addPlain(text)) {
			draft.takeBack();
			return false;
		}
		draft.add('"');
		return true;
	}

	private static boolean writeLiteral(Object value, Draft draft) {
		if (value instanceof Number number && number.longValue() > -SHORT_NUMBERS
				&& number.longValue() < SHORT_NUMBERS) {
			draft.addNumber(number.longValue());
			return true;
		}
		return draft.addPlain(value.toString());
	}

	private static boolean writeDecimal(String number, Draft draft) {
		return number.indexOf('E') < 0 && number.indexOf('e') < 0 && draft.addPlain(number);
	}

	private boolean writeList(List<?> list, Draft draft) throws Throwable {
		Part element = this.parts.get(0);
		boolean first = true;
		draft.add('[');
		for (Object value : list) {
			first = !element.write(value, first, draft) && first;
		}
		draft.add(']');
		return true;
	}

	private boolean writeObject(Object bean, Draft draft) throws Throwable {
		if (++draft.depth > MOST_DEPTH) {
			throw ValueReader.leftToTheMapper();
		}
		boolean first = true;
		draft.add('{');
		for (int i = 0; i < this.parts.size(); i++) {
			Part part = this.parts.get(i);
			first = !part.write((Object) part.getter.invokeExact(bean), first, draft) && first;
		}
		draft.add('}');
		draft.depth--;
		return true;
	}

	enum Kind {

		STRING, LITERAL, DECIMAL, ENUM, LIST, OBJECT, OTHER

	}

	/** A property, or a list's elements. */
	static final class Part {

		private final byte[] prefix;

		private final MethodHandle getter;

		private final boolean omitsNull;

		final ValueWriter values;

		/**
		 * The cases that the mapper has confirmed. A lost update costs one more check.
		 */
		private int confirmed;

		Part(byte[] prefix, MethodHandle getter, boolean omitsNull, ValueWriter values) {
			this.prefix = prefix;
			this.getter = getter;
			this.omitsNull = omitsNull;
			this.values = values;
		}

		/** Says whether it wrote anything. */
		private boolean write(@Nullable Object value, boolean first, Draft draft) throws Throwable {
			// Settings can single out null, and a list that is empty or has one element.
			int situation = (value == null) ? 8
					: (this.values.kind == Kind.LIST) ? 1 << Math.min(2, ((List<?>) value).size()) : 4;
			if ((this.confirmed & situation) == 0) {
				draft.novelties = (draft.novelties != null) ? draft.novelties : new ArrayList<>();
				draft.novelties.add(() -> this.confirmed |= situation);
			}
			if (value == null && this.omitsNull) {
				return false;
			}
			if (!first) {
				draft.add(',');
			}
			draft.add(this.prefix);
			if (value == null) {
				draft.add(NULL);
			}
			else {
				this.values.write(value, draft);
			}
			return true;
		}

	}

}
