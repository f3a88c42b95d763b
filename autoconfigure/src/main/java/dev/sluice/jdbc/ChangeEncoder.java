package dev.sluice.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.internal.TombstoneException;
import dev.sluice.jdbc.ChangeEvents.Struct;
import dev.sluice.jdbc.TableColumn.Trait;
import dev.sluice.serde.JsonMapping;

/**
 * Turns a record into the change that it makes to a synced table. Thread-safe if the
 * user's functions are.
 *
 * @param <T> the type of the rows
 */
final class ChangeEncoder<T> {

	private static final Logger logger = LoggerFactory.getLogger(ChangeEncoder.class);

	private final SyncedTable table;

	private final boolean changeEvents;

	private final JsonMapping mapping;

	private final List<ColumnValues> converters;

	private final ChangeFactory changes;

	/** For each column, the user's function if there is one. */
	private final List<@Nullable Function<? super Message<T>, ?>> functions;

	/** The columns that take no value from a field. */
	private final BitSet ignored = new BitSet();

	private final boolean computes;

	private final AtomicBoolean warned = new AtomicBoolean();

	ChangeEncoder(SyncedTable table, TableSettings<T> settings, JsonMapping mapping) {
		this.table = table;
		this.changeEvents = settings.changeEvents();
		this.mapping = mapping;
		this.converters = table.columns.stream().map((column) -> new ColumnValues(column, table.dialect)).toList();
		this.changes = new ChangeFactory(table);
		this.computes = !settings.computed().isEmpty();
		this.functions = new ArrayList<>(Collections.nCopies(table.columns.size(), null));
		settings.computed()
			.forEach((name, function) -> this.functions.set(table.require(name, "column").index(), function));
		for (TableColumn column : table.columns) {
			this.ignored.set(column.index(), column.is(Trait.GENERATED) || this.functions.get(column.index()) != null
					|| (column.is(Trait.ALWAYS_NUMBERED) && !table.key.contains(column)));
		}
	}

	boolean callsUsersCode() {
		return this.computes;
	}

	/** Returns null if the record has nothing to write. */
	@Nullable Change encode(Message<T> message) {
		if (message.isTombstone()) {
			return delete(message, null);
		}
		JsonNode json = toTree(message.value());
		if (!this.changeEvents) {
			return upsert(message, new Struct(json, MissingNode.getInstance()));
		}
		Struct event = ChangeEvents.unwrap(json);
		if (event.json().isNull()) {
			return delete(message, null);
		}
		return switch (event.json().path("op").asText()) {
			case "c", "r" -> upsert(message, event.field("after"));
			case "u" -> update(message, event);
			case "d" -> delete(message, event.field("before"));
			case "m" -> null;
			case "t" -> throw new RowRefusedException("The change event truncates its table, which Sluice does not do. "
					+ "Empty the table yourself, and filter the event out");
			default -> throw new RowRefusedException("The row is not a Debezium change event: it has no known op");
		};
	}

	private JsonNode toTree(Object row) {
		if (row instanceof JsonNode tree) {
			return tree;
		}
		return Objects.requireNonNull(this.mapping.codec(JsonNode.class).read(toJson(row)));
	}

	private byte[] toJson(Object row) {
		if (row instanceof String text) {
			return text.getBytes(StandardCharsets.UTF_8);
		}
		return (row instanceof byte[] json) ? json : this.mapping.codecFor(row.getClass()).write(row);
	}

	private Change upsert(Message<T> message, Struct row) {
		return this.changes.create(false, valuesOf(message, row));
	}

	private @Nullable Object[] valuesOf(Message<T> message, Struct row) {
		if (!row.json().isObject()) {
			throw new RowRefusedException(
					"A table needs an object for each row, but this one is of type " + row.json().getNodeType());
		}
		@Nullable Object[] values = noValues();
		int matched = read(row, values, false);
		if (matched == 0 && !this.computes && (!row.json().isEmpty() || this.table.insertOnly)) {
			throw new RowRefusedException("None of the row's fields matches a column of table "
					+ this.table.name.table() + (row.json().has("op") || row.json().has("payload")
							? ". For Debezium's events, set changeEvents(true)" : ""));
		}
		if (matched < row.json().size() && !this.computes && !this.warned.get() && !this.warned.getAndSet(true)) {
			logger.warn("The row at {} has {} field(s) for which table {} has no column. Such fields are not stored.",
					message.origin(), row.json().size() - matched, this.table.name.table());
		}
		if (this.computes) {
			compute(message, this.table.columns, values);
		}
		if (this.table.insertOnly) {
			leaveNumbersToTheDatabase(values);
		}
		TableColumn lacking = completeKey(message, values);
		if (lacking != null) {
			throw noKey(lacking);
		}
		if (this.table.version != null && isMissing(values[this.table.version.index()])) {
			throw new RowRefusedException("The row has no value for the version column " + this.table.version.name());
		}
		return values;
	}

	private void leaveNumbersToTheDatabase(@Nullable Object[] values) {
		for (TableColumn column : this.table.columns) {
			if (column.is(Trait.NUMBERED) && values[column.index()] == null) {
				values[column.index()] = Absent.VALUE;
			}
		}
	}

	/**
	 * An update that changes the table's key also removes the row with the former key.
	 */
	private Change update(Message<T> message, Struct event) {
		@Nullable Object[] values = valuesOf(message, event.field("after"));
		Change change = this.changes.create(false, values);
		@Nullable Object[] former = noValues();
		read(event.field("before"), former, true);
		boolean moved = !this.table.insertOnly
				&& this.table.key.stream().noneMatch((column) -> isMissing(former[column.index()]))
				&& !this.table.key.stream()
					.allMatch((column) -> Objects.deepEquals(former[column.index()], values[column.index()]));
		return moved ? change.after(this.changes.create(true, former)) : change;
	}

	private @Nullable Change delete(Message<T> message, @Nullable Struct before) {
		if (this.table.insertOnly) {
			return null;
		}
		@Nullable Object[] values = noValues();
		if (before != null) {
			read(before, values, true);
		}
		try {
			compute(message, this.table.key, values);
		}
		catch (TombstoneException ex) {
			// The key depends on the row, and a delete under a wrong key does harm.
			return null;
		}
		TableColumn lacking = completeKey(message, values);
		if (lacking == null) {
			return this.changes.create(true, values);
		}
		if (this.changeEvents && before == null) {
			// The delete event before this tombstone had the whole row.
			return null;
		}
		throw noKey(lacking);
	}

	private @Nullable Object[] noValues() {
		@Nullable Object[] values = new Object[this.table.columns.size()];
		Arrays.fill(values, Absent.VALUE);
		return values;
	}

	/** Converts an object's fields, and returns how many of them have a column. */
	private int read(Struct row, @Nullable Object[] values, boolean keyOnly) {
		int matched = 0;
		for (Map.Entry<String, JsonNode> field : row.json().properties()) {
			TableColumn column = this.table.columnFor(field.getKey());
			if (column == null) {
				continue;
			}
			matched++;
			JsonNode value = field.getValue();
			if (this.ignored.get(column.index()) || (keyOnly && !this.table.key.contains(column))
					|| (this.changeEvents && ChangeEvents.isPlaceholder(value))) {
				continue;
			}
			if (!(values[column.index()] instanceof Absent)) {
				throw new RowRefusedException("Two of the row's fields match column " + column.name());
			}
			values[column.index()] = convert(column,
					this.changeEvents ? ChangeEvents.decode(value, row.schemaOf(field.getKey()), column) : value);
		}
		return matched;
	}

	private void compute(Message<T> message, List<TableColumn> columns, @Nullable Object[] values) {
		for (TableColumn column : columns) {
			Function<? super Message<T>, ?> function = this.functions.get(column.index());
			if (function != null) {
				Object value = ValueConverter.unwrap(function.apply(message));
				values[column.index()] = (value != null) ? convert(column, (value instanceof String text)
						? TextNode.valueOf(text) : ValueConverter.toTree(value, this.mapping)) : null;
			}
		}
	}

	private @Nullable Object convert(TableColumn column, JsonNode value) {
		return this.converters.get(column.index()).convert(value);
	}

	/**
	 * Fills the key's columns that have no value yet from the record's key.
	 * @return a column that still has none, or null
	 */
	private @Nullable TableColumn completeKey(Message<T> message, @Nullable Object[] values) {
		@Nullable Object[] fromKey = null;
		for (TableColumn column : this.table.key) {
			if (isMissing(values[column.index()]) && (!this.table.insertOnly || column.isRequired())) {
				fromKey = (fromKey != null) ? fromKey : valuesOfKey(message.keyBytes());
				if (isMissing(fromKey[column.index()])) {
					return column;
				}
				values[column.index()] = fromKey[column.index()];
			}
		}
		return null;
	}

	private @Nullable Object[] valuesOfKey(byte @Nullable [] bytes) {
		@Nullable Object[] values = noValues();
		if (bytes == null) {
			return values;
		}
		TableColumn first = this.table.key.get(0);
		String text = new String(bytes, StandardCharsets.UTF_8);
		JsonNode json = (text.startsWith("{") || text.startsWith("\"")) ? ColumnValues.parse(text) : null;
		Struct key = ChangeEvents.unwrap((json != null) ? json : TextNode.valueOf(text));
		if (key.json().isObject()) {
			read(key, values, true);
		}
		else if (this.table.key.size() == 1 && !this.ignored.get(first.index())) {
			boolean raw = first.type() == ColumnType.BINARY && json == null && !ColumnValues.isUuid(text);
			if (!raw && (text.indexOf(0) >= 0 || !Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8)))) {
				throw new RowRefusedException(
						"The record's key is not text. Set the source's key-format, or decode it with column(\""
								+ first.name() + "\", ..)");
			}
			values[first.index()] = raw ? bytes : convert(first, key.json());
		}
		return values;
	}

	private static boolean isMissing(@Nullable Object value) {
		return value == null || value instanceof Absent;
	}

	private static RowRefusedException noKey(TableColumn column) {
		return new RowRefusedException(
				"Neither the row nor the record's key has a value for the key column " + column.name());
	}

}
