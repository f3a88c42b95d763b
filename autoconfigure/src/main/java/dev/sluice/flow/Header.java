package dev.sluice.flow;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import org.jspecify.annotations.Nullable;

/**
 * One header of a record. Its bytes are shared, not copied: do not change them.
 *
 * @param name the name, which several headers of a record may have
 * @param value the bytes
 */
public record Header(String name, byte @Nullable [] value) {

	public static Header of(String name, String text) {
		return new Header(name, text.getBytes(StandardCharsets.UTF_8));
	}

	public @Nullable String text() {
		return (this.value != null) ? new String(this.value, StandardCharsets.UTF_8) : null;
	}

	@Override
	public boolean equals(@Nullable Object other) {
		return other instanceof Header header && this.name.equals(header.name)
				&& Arrays.equals(this.value, header.value);
	}

	@Override
	public int hashCode() {
		return 31 * this.name.hashCode() + Arrays.hashCode(this.value);
	}

	@Override
	public String toString() {
		return "Header[" + this.name + "]";
	}

}
