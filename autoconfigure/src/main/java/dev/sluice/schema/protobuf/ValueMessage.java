package dev.sluice.schema.protobuf;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * The well-known messages that stand for a single value, and are that value in plain
 * JSON.
 */
enum ValueMessage {

	TIMESTAMP("google.protobuf.Timestamp"), DURATION("google.protobuf.Duration"), DATE("google.type.Date"),
	TIME_OF_DAY("google.type.TimeOfDay"), TEXT_DECIMAL("google.type.Decimal"), BINARY_DECIMAL("confluent.type.Decimal");

	private static final Map<String, ValueMessage> BY_NAME = Stream.of(values())
		.collect(Collectors.toMap((each) -> each.fullName, (each) -> each));

	private static final Set<String> WRAPPERS = Stream
		.of("DoubleValue", "FloatValue", "Int64Value", "UInt64Value", "Int32Value", "UInt32Value", "BoolValue",
				"StringValue", "BytesValue", "Struct", "ListValue")
		.map((name) -> "google.protobuf." + name)
		.collect(Collectors.toSet());

	private static final long FIRST_SECOND = Instant.parse("0001-01-01T00:00:00Z").getEpochSecond();

	private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

	private final String fullName;

	ValueMessage(String fullName) {
		this.fullName = fullName;
	}

	static @Nullable ValueMessage of(Descriptor type) {
		return BY_NAME.get(type.getFullName());
	}

	/** Tells whether a message's JSON is that of its only field. */
	static boolean isWrapper(Descriptor type) {
		return WRAPPERS.contains(type.getFullName());
	}

	/**
	 * Returns the Java value of a message.
	 * @param parts the values of its fields
	 * @return the value, or {@code null} for a date that lacks its year, month or day
	 */
	@Nullable Object read(List<Object> parts) {
		try {
			return switch (this) {
				case TIMESTAMP -> Instant.ofEpochSecond((long) parts.get(0), (int) parts.get(1));
				case DURATION -> Duration.ofSeconds((long) parts.get(0), (int) parts.get(1));
				case DATE ->
					parts.contains(0) ? null : LocalDate.of((int) parts.get(0), (int) parts.get(1), (int) parts.get(2));
				case TIME_OF_DAY ->
					LocalTime.of((int) parts.get(0), (int) parts.get(1), (int) parts.get(2), (int) parts.get(3));
				case TEXT_DECIMAL -> parts.contains("") ? BigDecimal.ZERO : Scalars.toDecimal(parts.get(0));
				case BINARY_DECIMAL -> {
					byte[] digits = ((ByteString) parts.get(0)).toByteArray();
					yield Scalars.decimal(digits, 0, digits.length, (int) parts.get(2));
				}
			};
		}
		catch (DateTimeException | ArithmeticException ex) {
			throw new MismatchException("is not a valid " + this.fullName);
		}
	}

	/**
	 * Gives the values of the fields for what {@link Scalars#unwrap} took out of a node.
	 */
	List<Object> parts(Object value) {
		return switch (this) {
			case TIMESTAMP -> {
				Instant time = Scalars.toInstant(value);
				if (time.getEpochSecond() < FIRST_SECOND || time.getEpochSecond() > LAST_SECOND) {
					throw new MismatchException("must be in the years 1 to 9999");
				}
				yield List.of(time.getEpochSecond(), time.getNano());
			}
			case DURATION -> {
				Duration span = Scalars.parsed(value, Duration.class, Duration::parse, "an ISO 8601 duration");
				// Protobuf gives both parts the same sign.
				int borrowed = (span.isNegative() && span.getNano() > 0) ? 1 : 0;
				yield List.of(span.getSeconds() + borrowed, span.getNano() - borrowed * 1_000_000_000);
			}
			case DATE -> {
				LocalDate date = Scalars.toDate(value);
				yield List.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
			}
			case TIME_OF_DAY -> {
				LocalTime time = Scalars.toTime(value);
				yield List.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
			}
			case TEXT_DECIMAL -> List.of(Scalars.toDecimal(value).toString());
			case BINARY_DECIMAL -> {
				BigDecimal decimal = Scalars.toDecimal(value);
				// A precision of zero tells readers not to round.
				yield List.of(ByteString.copyFrom(decimal.unscaledValue().toByteArray()), 0, decimal.scale());
			}
		};
	}

}
