package dev.sluice.serde;

import java.lang.reflect.Member;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What a mapper writes for a class, one level deep.
 *
 * @param type JSON Schema's name for it, such as "object", or {@code null} where the
 * mapper cannot tell
 * @param values all the strings of an enum
 * @param properties an object's properties
 * @param open whether an object may have others
 */
public record JsonShape(@Nullable String type, List<String> values, List<Property> properties, boolean open) {

	/**
	 * One property of an object.
	 *
	 * @param name its name in JSON
	 * @param member the field or getter whose type tells its shape, or {@code null} if it
	 * is written in a way of its own
	 * @param required whether it is declared as required
	 */
	public record Property(String name, @Nullable Member member, boolean required) {

	}

}
