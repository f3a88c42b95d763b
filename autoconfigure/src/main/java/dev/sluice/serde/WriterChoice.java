package dev.sluice.serde;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Picks the Jackson writer for a value. One that is bound to a generic type knows its
 * elements' types, but would drop the fields of a subclass.
 *
 * @param <W> the writers' type
 */
final class WriterChoice<W> {

	private final Class<?> declared;

	private final W usual;

	private final Function<Class<?>, W> forSubclass;

	private final Map<Class<?>, W> known = new ConcurrentHashMap<>();

	WriterChoice(Class<?> declared, W usual, Function<Class<?>, W> forSubclass) {
		this.declared = declared;
		this.usual = usual;
		this.forSubclass = forSubclass;
	}

	W of(Object value) {
		Class<?> type = value.getClass();
		// The JDK's containers add no fields, and are read back as the declared type.
		if (type == this.declared || type.getClassLoader() == null) {
			return this.usual;
		}
		W writer = this.known.get(type);
		return (writer != null) ? writer : this.known.computeIfAbsent(type, this.forSubclass);
	}

}
