package dev.sluice.serde;

import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.sluice.serde.internal.KnownClasses;

/**
 * Picks the Jackson writer for a value. One that is bound to a type knows a generic
 * type's arguments, but would drop the fields of a subclass.
 *
 * @param <W> the writers' type
 */
final class WriterChoice<W> {

	private final Class<?> declared;

	private final W usual;

	private final Function<Class<?>, W> forSubclass;

	private final Map<Class<?>, W> known = new ConcurrentHashMap<>();

	WriterChoice(Class<?> declared, boolean generic, W unbound, Supplier<W> bound,
			Function<Class<?>, W> boundToSubclass) {
		this.declared = declared;
		this.usual = (generic || Modifier.isFinal(declared.getModifiers())) ? bound.get() : unbound;
		this.forSubclass = generic ? boundToSubclass : (subclass) -> unbound;
	}

	W of(Object value) {
		Class<?> type = value.getClass();
		// The JDK's containers add no fields, and are read back as the declared type.
		if (type == this.declared || KnownClasses.isJdkClass(type)) {
			return this.usual;
		}
		W writer = this.known.get(type);
		return (writer != null) ? writer : this.known.computeIfAbsent(type, this.forSubclass);
	}

}
