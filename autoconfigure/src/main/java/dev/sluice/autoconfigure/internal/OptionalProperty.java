package dev.sluice.autoconfigure.internal;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.flow.SluiceException;
import dev.sluice.internal.Sentences;

/**
 * Passes a property to a builder only if it is set, so that the builder alone holds the
 * default and checks the value. An empty text counts as not set.
 */
public final class OptionalProperty {

	private OptionalProperty() {
	}

	/** Calls the setter, and names the property if the setter refuses its value. */
	public static <V> void apply(String property, @Nullable V value, Consumer<V> setter) {
		map(property, value, (present) -> {
			setter.accept(present);
			return present;
		});
	}

	/** Does the same for a setter that takes several names. */
	public static void applyAll(String property, @Nullable List<String> names, Consumer<String[]> setter) {
		apply(property, (names != null && !names.isEmpty()) ? names.toArray(String[]::new) : null, setter);
	}

	/**
	 * Builds, and names the entry if the builder refuses a combination of its options.
	 */
	public static <T> T build(String prefix, Supplier<T> builder) {
		try {
			return builder.get();
		}
		catch (IllegalArgumentException | SluiceException ex) {
			throw new SluiceConfigurationException(
					prefix + " is not valid: " + Sentences.withoutFullStop(String.valueOf(ex.getMessage())) + ".",
					"Correct its properties, which have the names of the builder's methods.", ex);
		}
	}

	/** Does what {@link #apply} does for a setter that returns a changed copy. */
	public static <V, R> Optional<R> map(String property, @Nullable V value, Function<V, R> setter) {
		try {
			return Optional.ofNullable(value).filter((present) -> !"".equals(present)).map(setter);
		}
		catch (IllegalArgumentException ex) {
			throw new SluiceConfigurationException(
					"The property " + property + " is not valid: " + ex.getMessage() + ".", "Correct its value.", ex);
		}
	}

}
