package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Lists the pairs of Java class and PostgreSQL column type for which a bulk path stores
 * the same value as a bound parameter. Void stands for a column of nulls.
 */
final class BulkTypes {

	private static final Set<String> TEXTS = Set.of("text", "character varying", "character");

	private static final Set<String> EXACT_NUMBERS = Set.of("smallint", "integer", "bigint", "numeric");

	private static final Set<String> NUMBERS = Set.of("smallint", "integer", "bigint", "numeric", "real",
			"double precision");

	private static final Map<Class<?>, Entry> ENTRIES = Map.ofEntries(
			Map.entry(String.class, new Entry("varchar", TEXTS, TEXTS, (text) -> text)),
			Map.entry(Long.class, new Entry("int8", EXACT_NUMBERS, NUMBERS, Long::valueOf)),
			Map.entry(Integer.class, new Entry("int4", EXACT_NUMBERS, NUMBERS, Integer::valueOf)),
			Map.entry(Double.class, new Entry("float8", Set.of("double precision"), NUMBERS, Double::valueOf)),
			Map.entry(BigDecimal.class, new Entry("numeric", Set.of("numeric"), NUMBERS, BigDecimal::new)),
			Map.entry(Boolean.class, new Entry("bool", "boolean", Boolean::valueOf)),
			Map.entry(UUID.class, new Entry("uuid", "uuid", UUID::fromString)),
			Map.entry(OffsetDateTime.class,
					new Entry("timestamptz", "timestamp with time zone", OffsetDateTime::parse)),
			Map.entry(LocalDateTime.class, new Entry("timestamp", "timestamp without time zone", LocalDateTime::parse)),
			Map.entry(LocalDate.class, new Entry("date", "date", LocalDate::parse)));

	private BulkTypes() {
	}

	static boolean areListed(List<Class<?>> classes) {
		for (Class<?> values : classes) {
			if (values != Void.class && !ENTRIES.containsKey(values)) {
				return false;
			}
		}
		return true;
	}

	static boolean suitsCopy(Class<?> values, String columnType) {
		return values == Void.class || entry(values).copyColumns().contains(columnType);
	}

	static boolean suitsArray(Class<?> values, String columnType) {
		return values == Void.class || entry(values).arrayColumns().contains(columnType);
	}

	/** Returns the type that the driver gives a single parameter of this class. */
	static String elementType(Class<?> values) {
		return entry(values).elementType();
	}

	/** Returns the value of a listed class whose {@code toString()} gave the text. */
	static Object parse(Class<?> values, String text) {
		return entry(values).parser().apply(text);
	}

	private static Entry entry(Class<?> values) {
		return Objects.requireNonNull(ENTRIES.get(values));
	}

	private record Entry(String elementType, Set<String> copyColumns, Set<String> arrayColumns,
			Function<String, ?> parser) {

		Entry(String elementType, String column, Function<String, ?> parser) {
			this(elementType, Set.of(column), Set.of(column), parser);
		}

	}

}
