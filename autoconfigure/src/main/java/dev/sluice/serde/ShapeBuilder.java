package dev.sluice.serde;

import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sluice.serde.internal.KnownClasses;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link JsonShape} from what either Jackson reports about a class, and drops
 * the parts of that report which are known to be unreliable.
 */
final class ShapeBuilder {

	static final JsonShape UNKNOWN = new JsonShape(null, List.of(), List.of(), true);

	private static final List<Class<? extends Annotation>> RESHAPING = List.of(JsonFormat.class, JsonRawValue.class,
			JsonTypeInfo.class, JsonIdentityInfo.class);

	final List<String> values = new ArrayList<>();

	@Nullable String type;

	boolean bean;

	boolean open;

	private final List<JsonShape.Property> properties = new ArrayList<>();

	void property(String name, @Nullable Member member, boolean required, Predicate<Class<? extends Annotation>> has) {
		this.properties.add(new JsonShape.Property(name, RESHAPING.stream().anyMatch(has) ? null : member, required));
	}

	/** The type id is where the mapper puts the name of the class, if it writes one. */
	JsonShape build(Class<?> described, Object serializer, JsonTypeInfo.@Nullable As typeId) {
		// An application's serializer inherits a description that need not be true, and
		// that of a @JsonValue calls an enum's numbers strings.
		String by = serializer.getClass().getName();
		if (!KnownClasses.isJacksons(by) || by.contains("JsonValueSerializer")) {
			return UNKNOWN;
		}
		if (this.bean) {
			boolean wrapped = typeId == JsonTypeInfo.As.WRAPPER_ARRAY || typeId == JsonTypeInfo.As.WRAPPER_OBJECT;
			boolean anything = this.properties.isEmpty()
					&& (described == Object.class || Modifier.isAbstract(described.getModifiers()));
			return (wrapped || anything) ? UNKNOWN : new JsonShape("object", List.of(), List.copyOf(this.properties),
					this.open || typeId != null || !by.endsWith("BeanSerializer"));
		}
		if (typeId != null) {
			return UNKNOWN;
		}
		// Both describe these as arrays, and write them as text.
		boolean text = described == byte[].class || described == char[].class
				|| ByteBuffer.class.isAssignableFrom(described);
		return new JsonShape(text ? "string" : this.type, List.copyOf(this.values), List.of(), true);
	}

}
