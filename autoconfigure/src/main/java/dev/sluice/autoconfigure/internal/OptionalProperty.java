package dev.sluice.autoconfigure.internal;

import java.util.function.Consumer;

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
		try {
			if (value != null) {
				setter.accept(value);
			}
		}
		catch (IllegalArgumentException ex) {
			throw new SluiceConfigurationException(
					"The property " + property + " is not valid: " + ex.getMessage() + ".", "Correct its value.", ex);
		}
	}

}
