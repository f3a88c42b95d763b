package dev.sluice.serde.internal;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * A usual way to spell a type's values as strings. It stands in for a mapper that agrees
 * with it on every sample.
 *
 * @param type the type
 * @param parse gives {@code null} for a text that is not in the commonest form
 * @param print gives {@code null} for a value that has no such text
 * @param samples texts on which any other format that is in use would differ
 */
record Spelling(Class<?> type, Function<String, @Nullable Object> parse, Function<Object, @Nullable String> print,
		List<String> samples) {

	private static final int UUID_LENGTH = 36;

	private static final List<Spelling> ALL = List.of(
			of(UUID.class, (text) -> (text.length() == UUID_LENGTH) ? uuid(text) : null, UUID::toString,
					List.of("0f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b", "0F2B8C1E-9A4D-4E6F-8B7A-1C2D3E4F5A6B")),
			of(LocalDate.class, IsoTimes::date, IsoTimes::print, IsoTimes.DATES),
			of(LocalDateTime.class, IsoTimes::local, IsoTimes::print, IsoTimes.samples("")),
			of(Instant.class, (text) -> zoned(text, OffsetDateTime::toInstant), IsoTimes::print, IsoTimes.ZONED),
			of(OffsetDateTime.class, IsoTimes::zoned, IsoTimes::print, IsoTimes.ZONED),
			of(OffsetDateTime.class, (text) -> zoned(text, (time) -> time.withOffsetSameInstant(ZoneOffset.UTC)),
					IsoTimes::print, IsoTimes.ZONED));

	/** Gives a type's spellings. The first loses nothing of a sample. */
	static List<Spelling> of(Class<?> type) {
		return ALL.stream().filter((spelling) -> spelling.type == type).toList();
	}

	private static <T> Spelling of(Class<T> type, Function<String, @Nullable Object> parse,
			Function<T, @Nullable String> print, List<String> samples) {
		return new Spelling(type, parse, (value) -> print.apply(type.cast(value)), samples);
	}

	// The JDK also takes signs, other scripts' digits, and dashes in other places.
	private static @Nullable UUID uuid(String text) {
		UUID uuid = UUID.fromString(text);
		String usual = uuid.toString();
		return (usual.equals(text) || usual.equalsIgnoreCase(text)) ? uuid : null;
	}

	private static @Nullable Object zoned(String text, Function<OffsetDateTime, Object> convert) {
		OffsetDateTime time = IsoTimes.zoned(text);
		return (time != null) ? convert.apply(time) : null;
	}

}
