package dev.sluice.file.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonException;

/**
 * Turns the cells of one file's records into JSON objects, which the mapper then reads.
 * So a class means the same in a CSV file as in a topic. Thread-safe.
 */
final class CsvBinding {

	private final List<Column> columns = new ArrayList<>();

	/** The cells up to the last one that has a name. */
	private final int width;

	/** Whether the file has a space after each separator. */
	private final boolean padded;

	private int namesLength = 2;

	CsvBinding(String file, CsvHeader header, CsvSettings settings, RowClass rowClass) {
		List<String> names = header.names();
		CellConverters converters = new CellConverters(settings, header.separator());
		Map<String, Integer> taken = new HashMap<>();
		int named = 0;
		this.padded = names.size() > 1 && names.stream().skip(1).allMatch((name) -> name.startsWith(" "));
		for (int index = 0; index < names.size(); index++) {
			String name = CellConverters.trim(names.get(index));
			named = name.isEmpty() ? named : index + 1;
			RowClass.Property property = rowClass.propertyFor(name);
			if ((property != null) ? !property.computed() : rowClass.open() || !rowClass.isTyped()) {
				String field = (property != null) ? property.name() : name.isEmpty() ? "column" + (index + 1) : name;
				Integer earlier = taken.put(field, index + 1);
				if (earlier != null) {
					throw new SluiceException("Columns " + earlier + " and " + (index + 1) + " of file " + file
							+ " have the same name. Rename one, or set skipLines and columns to replace the header.");
				}
				add(index, field, property, name.isEmpty(), converters);
			}
		}
		this.width = named;
		this.columns.removeIf((column) -> column.index >= this.width);
		requireColumns(file, rowClass, taken.keySet(), settings);
	}

	private void add(int index, String field, RowClass.@Nullable Property property, boolean unnamed,
			CellConverters converters) {
		ByteBuilder key = new ByteBuilder(field.length() + 3);
		CellConverters.addString(key, field);
		key.add(':');
		this.namesLength += key.length() + 3;
		this.columns.add(new Column(index, key.toBytes(), (property != null) ? property.name() : null, unnamed,
				(property != null) ? converters.of(property) : CellConverters::addString));
	}

	private static void requireColumns(String file, RowClass rowClass, Set<String> found, CsvSettings settings) {
		Set<String> optional = settings.optionalColumns().stream().map(RowClass::normalize).collect(Collectors.toSet());
		List<String> missing = rowClass.properties()
			.stream()
			.filter((property) -> !found.contains(property.name()) && !property.computed())
			.filter((property) -> found.isEmpty()
					|| (property.required() && Collections.disjoint(optional, property.columnNames())))
			.map(RowClass.Property::name)
			.toList();
		if (!missing.isEmpty()) {
			throw new SluiceException("File " + file + " has no column for " + String.join(", ", missing) + " of "
					+ rowClass.name() + ". "
					+ (found.isEmpty() ? "No header was found: set the separator, skipLines or columns option."
							: "Add it, name its column with @JsonAlias, or list it in optionalColumns."));
		}
	}

	byte[] toJson(List<String> cells, int length) {
		checkWidth(cells);
		ByteBuilder json = new ByteBuilder(this.namesLength + length);
		json.add('{');
		for (Column column : this.columns) {
			String cell = cells.get(column.index);
			if (column.unnamed && cell.isEmpty()) {
				continue;
			}
			if (json.length() > 1) {
				json.add(',');
			}
			json.add(column.key);
			try {
				column.converter.add(json, this.padded ? unpad(cell) : cell);
			}
			catch (InvalidRowException ex) {
				throw new InvalidRowException(column.describe() + " cannot be read: " + ex.getMessage());
			}
		}
		json.add('}');
		return json.toBytes();
	}

	private static String unpad(String cell) {
		if (cell.startsWith(" \"")) {
			throw new InvalidRowException("it has a space before its opening quote, which CSV does not allow");
		}
		return cell.startsWith(" ") ? cell.substring(1) : cell;
	}

	private void checkWidth(List<String> cells) {
		boolean fits = cells.size() >= this.width;
		for (int i = this.width; fits && i < cells.size(); i++) {
			fits = cells.get(i).isBlank();
		}
		if (!fits) {
			throw new InvalidRowException("The line has " + cells.size() + ((cells.size() == 1) ? " cell" : " cells")
					+ ", but the header has " + this.width + " columns"
					+ ((cells.size() > this.width)
							? ". A cell that holds the separator must be in quotes, with no space before them. "
									+ "If a title was taken for the header, set skipLines"
							: ""));
		}
	}

	RuntimeException locate(JsonException failure) {
		String message = failure.getMessage() + " ";
		return this.columns.stream()
			.filter((column) -> column.property != null && Stream.of(":", ".", "[", " ")
				.anyMatch((end) -> message.contains(" at $." + column.property + end)))
			.findFirst()
			.<RuntimeException>map((column) -> new InvalidRowException(column.describe(), failure))
			.orElse(failure);
	}

	private static final class Column {

		private final int index;

		private final byte[] key;

		private final @Nullable String property;

		private final boolean unnamed;

		private final CellConverters.Converter converter;

		Column(int index, byte[] key, @Nullable String property, boolean unnamed, CellConverters.Converter converter) {
			this.index = index;
			this.key = key;
			this.property = property;
			this.unnamed = unnamed;
			this.converter = converter;
		}

		// A name that only the file knows might be data.
		String describe() {
			return "Column " + (this.index + 1) + ((this.property != null) ? " (" + this.property + ")" : "");
		}

	}

}
