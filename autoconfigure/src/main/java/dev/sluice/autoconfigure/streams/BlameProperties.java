package dev.sluice.autoconfigure.streams;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ErrorPolicy;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whose fault an exception is, by its class or that of a cause. The outermost exception
 * that is listed decides, by its closest listed superclass.
 *
 * @param record Exceptions that mean a bad record.
 * @param outage Exceptions that mean an outage, so the record is tried again.
 * @param run Exceptions that fail the run.
 */
public record BlameProperties(@DefaultValue List<Class<?>> record, @DefaultValue List<Class<?>> outage,
		@DefaultValue List<Class<?>> run) {

	/**
	 * Returns the function for {@link ErrorPolicy#blame}, or throws if the lists are
	 * wrong.
	 */
	Function<Throwable, @Nullable Blame> toFunction() {
		Map<Class<?>, Blame> verdicts = new HashMap<>();
		Map.of(Blame.RECORD, this.record, Blame.OUTAGE, this.outage, Blame.RUN, this.run).forEach((blame, types) -> {
			for (Class<?> type : types) {
				if (!Throwable.class.isAssignableFrom(type)) {
					throw new IllegalArgumentException(type.getName() + " is not an exception");
				}
				if (verdicts.computeIfAbsent(type, (key) -> blame) != blame) {
					throw new IllegalArgumentException(type.getName() + " is in two of its lists");
				}
			}
		});
		return (thrown) -> find(verdicts, thrown);
	}

	private static @Nullable Blame find(Map<Class<?>, Blame> verdicts, Throwable thrown) {
		Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
		for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
			for (Class<?> type = cause.getClass(); type != null; type = type.getSuperclass()) {
				Blame blame = verdicts.get(type);
				if (blame != null) {
					return blame;
				}
			}
		}
		return null;
	}

}
