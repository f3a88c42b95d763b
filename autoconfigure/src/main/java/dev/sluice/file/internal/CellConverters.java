package dev.sluice.file.internal;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.JsonShape;

/**
 * Turns a CSV cell into the JSON that a property's class is read from.
 */
final class CellConverters {

	private static final Set<Class<?>> INTEGERS = Set.of(Byte.class, Short.class, Integer.class, Long.class,
			BigInteger.class);

	private static final Set<Class<?>> DECIMALS = Set.of(Float.class, Double.class, BigDecimal.class, Number.class);

	private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

	private final CsvNumbers numbers;

	private final CsvDates dates;

	CellConverters(CsvSettings settings, char separator) {
		this.numbers = new CsvNumbers(settings.locale(), separator);
		this.dates = new CsvDates(settings);
	}

	Converter of(RowClass.Property property) {
		Class<?> type = MethodType.methodType(property.type()).wrap().returnType();
		boolean text = type == String.class || type == Character.class;
		Converter converter = text ? CellConverters::addString : ofValue(type, property.shape());
		return (json, cell) -> {
			String value = text ? cell : trim(cell);
			if (!value.isEmpty()) {
				converter.add(json, value);
			}
			else if (property.type().isPrimitive()) {
				throw new InvalidRowException("it is empty, and a " + property.type() + " cannot be null");
			}
			else {
				json.add(NULL);
			}
		};
	}

	private Converter ofValue(Class<?> type, @Nullable JsonShape shape) {
		if (INTEGERS.contains(type) || DECIMALS.contains(type)) {
			boolean integer = INTEGERS.contains(type);
			return (json, cell) -> json.add(this.numbers.toJson(cell, integer));
		}
		if (type == Boolean.class) {
			return (json, cell) -> json.add(toBoolean(cell));
		}
		if (shape == null) {
			return CellConverters::addString;
		}
		if (CsvDates.reads(type)) {
			return (json, cell) -> addString(json, this.dates.toIso(cell, type));
		}
		if (!shape.values().isEmpty()) {
			return (json, cell) -> addString(json, toConstant(cell, shape.values()));
		}
		if (!type.getName().startsWith("java.time.") && ("object".equals(shape.type()) || "array".equals(shape.type())
				|| JsonNode.class.isAssignableFrom(type))) {
			return CellConverters::addNested;
		}
		return CellConverters::addString;
	}

	private static String toBoolean(String cell) {
		return switch (cell.toLowerCase(Locale.ROOT)) {
			case "true", "t", "yes", "y", "1", "on" -> "true";
			case "false", "f", "no", "n", "0", "off" -> "false";
			default -> throw new InvalidRowException("it is not true, false, yes, no, 1 or 0");
		};
	}

	private static String toConstant(String cell, List<String> constants) {
		if (constants.contains(cell)) {
			return cell;
		}
		List<String> alike = constants.stream().filter(cell::equalsIgnoreCase).toList();
		return (alike.size() == 1) ? alike.get(0) : cell;
	}

	// Any other text goes to the mapper as a string, so no cell can add fields to the
	// row.
	private static void addNested(ByteBuilder json, String cell) {
		byte[] bytes = cell.getBytes(StandardCharsets.UTF_8);
		if ((bytes[0] == '{' || bytes[0] == '[') && JsonFields.isJson(bytes)) {
			json.add(bytes);
		}
		else {
			addString(json, cell);
		}
	}

	static void addString(ByteBuilder json, String text) {
		json.add('"');
		if (!json.addIfPlain(text)) {
			json.add(escaped(text));
		}
		json.add('"');
	}

	private static byte[] escaped(String text) {
		byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
		for (byte next : bytes) {
			if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
				return JsonStringEncoder.getInstance().quoteAsUTF8(text);
			}
		}
		return bytes;
	}

	/** Takes off white space, no-break spaces included. */
	static String trim(String cell) {
		int from = 0;
		int to = cell.length();
		while (from < to && isSpace(cell.charAt(from))) {
			from++;
		}
		while (to > from && isSpace(cell.charAt(to - 1))) {
			to--;
		}
		return cell.substring(from, to);
	}

	private static boolean isSpace(char next) {
		return next <= ' ' || (next >= 0xA0 && (Character.isSpaceChar(next) || next == '\u200B'));
	}

	/** Throws {@link InvalidRowException} with a reason that holds no data. */
	interface Converter {

		void add(ByteBuilder json, String cell);

	}

}
