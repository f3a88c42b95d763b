package dev.sluice.autoconfigure.internal;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Passes a property to a builder only if it is set, so that the builder alone holds the
 * default and checks the value.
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

	/** Does the same for a setter that returns a changed copy. */
	public static <V, R> Optional<R> map(String property, @Nullable V value, Function<V, R> setter) {
		try {
			return Optional.ofNullable(value).map(setter);
		}
		catch (IllegalArgumentException ex) {
			throw new SluiceConfigurationException(
					"The property " + property + " is not valid: " + ex.getMessage() + ".", "Correct its value.", ex);
		}
	}

}
