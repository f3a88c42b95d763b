package dev.sluice.schema.avro;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.ToLongFunction;

import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * The Avro types that hold a single value, logical types included, with the Java class of
 * that value. An unknown logical type counts as the type under it.
 */
enum AvroScalar {

	BOOLEAN(Boolean.class), INT(Integer.class), LONG(Long.class), FLOAT(Float.class), DOUBLE(Double.class),
	STRING(String.class), SYMBOL(String.class), BYTES(byte[].class), DECIMAL(BigDecimal.class),
	BIG_DECIMAL(BigDecimal.class), FIXED_UUID(UUID.class), DATE(LocalDate.class), TIME(LocalTime.class),
	TIMESTAMP(Instant.class), LOCAL_TIMESTAMP(LocalDateTime.class);

	private static final long NANOS_PER_SECOND = 1_000_000_000;

	/** A long holds every number of so many digits. */
	private static final int LONG_DIGITS = 18;

	private final Class<?> javaClass;

	AvroScalar(Class<?> javaClass) {
		this.javaClass = javaClass;
	}

	static AvroScalar of(Schema schema) {
		LogicalType logical = schema.getLogicalType();
		return switch ((logical != null) ? logical.getName() : "") {
			case "decimal" -> DECIMAL;
			case "big-decimal" -> BIG_DECIMAL;
			case "uuid" -> (schema.getType() == Schema.Type.FIXED) ? FIXED_UUID : STRING;
			case "date" -> DATE;
			case "time-millis", "time-micros" -> TIME;
			case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> TIMESTAMP;
			case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" -> LOCAL_TIMESTAMP;
			default -> underlying(schema);
		};
	}

	/** Returns the type without its logical type. */
	static AvroScalar underlying(Schema schema) {
		return switch (schema.getType()) {
			case BOOLEAN -> BOOLEAN;
			case INT -> INT;
			case LONG -> LONG;
			case FLOAT -> FLOAT;
			case DOUBLE -> DOUBLE;
			case STRING -> STRING;
			case ENUM -> SYMBOL;
			case BYTES, FIXED -> BYTES;
			default -> throw new IllegalArgumentException(schema.getType() + " is not a single value");
		};
	}

	Class<?> javaClass() {
		return this.javaClass;
	}

	boolean isTemporal() {
		return this == DATE || this == TIME || this == TIMESTAMP || this == LOCAL_TIMESTAMP;
	}

	/** Creates a reader whose values have the {@link #javaClass}. */
	ValueReader reader(Schema schema) {
		long perSecond = isTemporal() ? unitsPerSecond(schema) : 0;
		return switch (this) {
			case BOOLEAN -> AvroInput::readBoolean;
			case INT -> AvroInput::readInt;
			case LONG -> AvroInput::readLong;
			case FLOAT -> (in) -> Float.intBitsToFloat((int) in.readLittleEndian(Float.BYTES));
			case DOUBLE -> (in) -> Double.longBitsToDouble(in.readLittleEndian(Double.BYTES));
			case STRING -> AvroInput::readString;
			case SYMBOL -> (in) -> schema.getEnumSymbols().get(in.readIndex(schema.getEnumSymbols().size()));
			case BYTES -> (in) -> in.readBytes(schema);
			case DECIMAL -> (in) -> in.readDecimal(schema, ((LogicalTypes.Decimal) schema.getLogicalType()).getScale());
			case BIG_DECIMAL -> (in) -> {
				byte[] nested = in.readBytes(schema);
				AvroInput parts = new AvroInput(nested, 0, nested.length);
				byte[] digits = parts.readBytes(schema);
				return Scalars.decimal(digits, 0, digits.length, parts.readInt());
			};
			case FIXED_UUID -> (in) -> {
				ByteBuffer bytes = ByteBuffer.wrap(in.readBytes(schema));
				return new UUID(bytes.getLong(), bytes.getLong());
			};
			case DATE -> (in) -> LocalDate.ofEpochDay(in.readInt());
			case TIME -> (in) -> timeOfDay(in.readLong(), perSecond);
			case TIMESTAMP -> (in) -> instant(in.readLong(), perSecond);
			case LOCAL_TIMESTAMP -> (in) -> LocalDateTime.ofInstant(instant(in.readLong(), perSecond), ZoneOffset.UTC);
		};
	}

	/** Creates a writer of Java values, and of what {@link Scalars#unwrap} gives. */
	ValueWriter writer(Schema schema) {
		return switch (this) {
			case BOOLEAN -> (value, out, depth) -> out.write(Scalars.toBoolean(value) ? 1 : 0);
			case INT -> (value, out, depth) -> out.writeZigZag(Scalars.toInt(value));
			case LONG -> (value, out, depth) -> out.writeZigZag(Scalars.toLong(value));
			case FLOAT -> (value, out, depth) -> out.writeLittleEndian(Float.floatToRawIntBits(Scalars.toFloat(value)),
					Float.BYTES);
			case DOUBLE -> (value, out, depth) -> out
				.writeLittleEndian(Double.doubleToRawLongBits(Scalars.toDouble(value)), Double.BYTES);
			case STRING -> (schema.getLogicalType() instanceof LogicalTypes.Uuid)
					? (value, out, depth) -> out.writeString(toUuid(value).toString())
					: (value, out, depth) -> out.writeString(Scalars.toText(value));
			case SYMBOL -> (value, out, depth) -> out.writeZigZag(ordinal(schema, Scalars.toText(value)));
			case BYTES -> (value, out, depth) -> out.writeBytes(schema, Scalars.toBytes(value));
			case DECIMAL -> (value, out, depth) -> writeDecimal(schema, Scalars.toDecimal(value), out);
			case BIG_DECIMAL -> (value, out, depth) -> {
				BigDecimal decimal = Scalars.toDecimal(value);
				AvroOutput parts = new AvroOutput();
				parts.writeWithLength(decimal.unscaledValue().toByteArray());
				parts.writeZigZag(decimal.scale());
				out.writeWithLength(parts.toByteArray());
			};
			case FIXED_UUID -> (value, out, depth) -> {
				UUID uuid = toUuid(value);
				out.writeBytes(schema,
						ByteBuffer.allocate(16)
							.putLong(uuid.getMostSignificantBits())
							.putLong(uuid.getLeastSignificantBits())
							.array());
			};
			case DATE, TIME, TIMESTAMP, LOCAL_TIMESTAMP -> temporalWriter(schema);
		};
	}

	private ValueWriter temporalWriter(Schema schema) {
		long perSecond = unitsPerSecond(schema);
		ToLongFunction<Object> units = switch (this) {
			case DATE -> (value) -> Scalars.toInt(Scalars.toDate(value).toEpochDay());
			case TIME -> (value) -> Scalars.toTime(value).toNanoOfDay() / (NANOS_PER_SECOND / perSecond);
			case TIMESTAMP -> (value) -> sinceEpoch(Scalars.toInstant(value), perSecond);
			default -> (value) -> sinceEpoch(Scalars
				.parsed(value, LocalDateTime.class, LocalDateTime::parse, "an ISO 8601 date and time without an offset")
				.toInstant(ZoneOffset.UTC), perSecond);
		};
		ValueWriter numbers = underlying(schema).writer(schema);
		return (value, out, depth) -> {
			if (value instanceof Number) {
				numbers.writePresent(value, out, depth);
			}
			else {
				out.writeZigZag(units.applyAsLong(value));
			}
		};
	}

	static UUID toUuid(Object value) {
		// UUID.fromString pads short parts, which would change the text.
		return Scalars.parsed(value, UUID.class, (text) -> UUID.fromString((text.length() == 36) ? text : ""),
				"a UUID");
	}

	private static int ordinal(Schema schema, String symbol) {
		if (!schema.hasEnumSymbol(symbol)) {
			throw new MismatchException("must be a symbol of " + schema.getFullName());
		}
		return schema.getEnumOrdinal(symbol);
	}

	private static void writeDecimal(Schema schema, BigDecimal value, AvroOutput out) {
		LogicalTypes.Decimal type = (LogicalTypes.Decimal) schema.getLogicalType();
		BigDecimal scaled = value.setScale(Math.min(type.getScale(), Scalars.MAX_DIGITS), RoundingMode.DOWN);
		if (scaled.scale() != type.getScale() || scaled.compareTo(value) != 0
				|| scaled.precision() > type.getPrecision()) {
			throw new MismatchException("must fit " + AvroSchemas.describe(schema) + " without rounding");
		}
		if (schema.getType() == Schema.Type.FIXED) {
			byte[] digits = scaled.unscaledValue().toByteArray();
			byte[] padded = new byte[schema.getFixedSize()];
			Arrays.fill(padded, (byte) ((value.signum() < 0) ? -1 : 0));
			System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
			out.writeBytes(schema, padded);
		}
		else if (scaled.precision() <= LONG_DIGITS) {
			out.writeUnscaled(scaled.scaleByPowerOfTen(scaled.scale()).longValue());
		}
		else {
			out.writeWithLength(scaled.unscaledValue().toByteArray());
		}
	}

	private static long unitsPerSecond(Schema schema) {
		String name = schema.getLogicalType().getName();
		return name.endsWith("millis") ? 1000 : name.endsWith("micros") ? 1_000_000 : NANOS_PER_SECOND;
	}

	private static LocalTime timeOfDay(long units, long perSecond) {
		if (units < 0 || units >= 86_400 * perSecond) {
			throw new MismatchException("is not a time of day");
		}
		return LocalTime.ofNanoOfDay(units * (NANOS_PER_SECOND / perSecond));
	}

	private static Instant instant(long units, long perSecond) {
		return Instant.ofEpochSecond(Math.floorDiv(units, perSecond),
				Math.floorMod(units, perSecond) * (NANOS_PER_SECOND / perSecond));
	}

	private static long sinceEpoch(Instant time, long perSecond) {
		// Before 1970 the whole seconds alone can overflow although the sum fits.
		long borrowed = (time.getEpochSecond() < 0) ? 1 : 0;
		long fraction = time.getNano() / (NANOS_PER_SECOND / perSecond) - borrowed * perSecond;
		try {
			return Math.addExact(Math.multiplyExact(time.getEpochSecond() + borrowed, perSecond), fraction);
		}
		catch (ArithmeticException ex) {
			throw new MismatchException("is too far from 1970 for its timestamp type");
		}
	}

}
