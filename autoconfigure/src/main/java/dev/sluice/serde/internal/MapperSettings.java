package dev.sluice.serde.internal;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The settings of a Jackson 2 or Jackson 3 mapper that apply to every class.
 *
 * @param features every feature of the mapper, its parsers and its generators
 * @param parts the objects that an application or a module can add or replace, such as
 * factories, annotation introspectors and serializer modifiers
 * @param options whether each of the other options is set
 * @param limits what the mapper's parsers and generators accept
 * @param hasTimeZone whether the application has chosen a time zone
 */
public record MapperSettings(Map<Enum<?>, Boolean> features, List<Object> parts, Map<Option, Boolean> options,
		Limits limits, boolean hasTimeZone) {

	/**
	 * Asks for the state of each of an enum's features.
	 * @param <F> the enum
	 * @param features where to put the states
	 * @param all the enum's constants
	 * @param enabled tells whether one is on
	 */
	public static <F extends Enum<F>> void putAll(Map<Enum<?>, Boolean> features, F[] all, Predicate<F> enabled) {
		for (F feature : all) {
			features.put(feature, enabled.test(feature));
		}
	}

	/** Jackson 3 keeps some features in other enums, but under the same names. */
	boolean isEnabled(String feature) {
		return this.features.entrySet()
			.stream()
			.anyMatch((state) -> state.getValue() && state.getKey().name().equals(feature));
	}

	/**
	 * The mapper's stream constraints.
	 *
	 * @param readDepth how deeply what is read may nest
	 * @param writeDepth how deeply what is written may nest
	 * @param stringLength the length of the longest string
	 * @param nameLength the length of the longest name
	 * @param numberLength the length of the longest number
	 * @param documentLength the size of the largest record
	 * @param tokenCount how many tokens a record may have
	 */
	public record Limits(int readDepth, int writeDepth, int stringLength, int nameLength, int numberLength,
			long documentLength, long tokenCount) {

		/** Gives the size up to which a record can break none of the limits on size. */
		long safeLength() {
			return Math.min(this.stringLength, Math.min(this.documentLength, this.tokenCount));
		}

	}

	/**
	 * The settings that are neither features nor parts. Each turns the direct codec off.
	 */
	public enum Option {

		ESCAPES, DECORATORS, DEFAULT_TYPING, ROOT_NAME, VIEW, PROBLEM_HANDLERS, DEFAULT_FORMAT, NULL_HANDLING, MERGING,
		SERIALIZER_FACTORY

	}

}
