package dev.sluice.serde.internal;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * The form in which Jackson's default serializers write a type as a string.
 *
 * @param type the type
 * @param parse gives {@code null} or throws for a string in another form
 * @param print gives {@code null} for a value that Jackson writes in another form
 */
record StringFormat(Class<?> type, Function<String, @Nullable Object> parse, Function<Object, @Nullable String> print) {

	private static final int UUID_LENGTH = 36;

	private static final List<StringFormat> ALL = List.of(of(UUID.class, StringFormat::uuid, UUID::toString),
			of(LocalDate.class, IsoTimes::parseDate, IsoTimes::print),
			of(LocalDateTime.class, IsoTimes::parseLocal, IsoTimes::print),
			of(Instant.class, IsoTimes::parseInstant, IsoTimes::print),
			of(OffsetDateTime.class, IsoTimes::parseWithOffset, IsoTimes::print));

	static StringFormat forReading(Class<?> type, MapperSettings settings) {
		return find(type, settings, settings.isEnabled("TRUNCATE_TO_MSECS_ON_READ"),
				settings.isEnabled("ADJUST_DATES_TO_CONTEXT_TIME_ZONE"));
	}

	static StringFormat forWriting(Class<?> type, MapperSettings settings) {
		return find(type, settings, settings.isEnabled("TRUNCATE_TO_MSECS_ON_WRITE"), settings.hasTimeZone());
	}

	private static StringFormat find(Class<?> type, MapperSettings settings, boolean truncates, boolean shifts) {
		StringFormat format = ALL.stream()
			.filter((each) -> each.type == type)
			.findFirst()
			.orElseThrow(() -> KnownClasses.unknown(type));
		if (type != UUID.class && (truncates || settings.isEnabled("WRITE_DATES_AS_TIMESTAMPS")
				|| (shifts && type == OffsetDateTime.class))) {
			throw new NeedsMapperException("the mapper has settings of its own for " + type.getName());
		}
		return format;
	}

	private static <T> StringFormat of(Class<T> type, Function<String, @Nullable Object> parse,
			Function<T, @Nullable String> print) {
		return new StringFormat(type, parse, (value) -> print.apply(type.cast(value)));
	}

	// The JDK also accepts signs, other scripts' digits, and dashes in other places.
	private static @Nullable UUID uuid(String text) {
		UUID uuid = UUID.fromString(text);
		String usual = uuid.toString();
		return (text.length() == UUID_LENGTH && (usual.equals(text) || usual.equalsIgnoreCase(text))) ? uuid : null;
	}

}
