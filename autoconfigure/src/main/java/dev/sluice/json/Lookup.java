package dev.sluice.json;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceRuntime;
import dev.sluice.serde.JsonMapping;

/**
 * The processor {@code lookup}, which adds a table's row to the output. What the table
 * throws passes through unchanged, so the engine sees an outage as one.
 */
final class Lookup implements Processor {

	private final String table;

	private final @Nullable Field key;

	private final OutputField target;

	private final WhenAbsent onMiss;

	private final String miss;

	private final Field partOfRow;

	private final ThreadLocal<RecordEditor> rowEditors;

	Lookup(ProcessorSetup setup) {
		Options options = setup.options();
		this.table = options.text("table");
		setup.declarations().lookupTables.add(this.table);
		this.key = options.has("source_field") ? setup.readsWritten(JsonPath.parse(options.text("source_field")))
				: null;
		this.target = setup.adds(JsonPath.parse(options.text("target_field")), OutputChange.Effect.MAY_REPLACE);
		if (this.key != null) {
			BuiltInGenerators.requireOneValue(this.key, this.target.path);
		}
		this.onMiss = WhenAbsent.of(options, "on_miss", WhenAbsent.KEEP);
		this.miss = "The lookup table " + this.table + " has nothing for "
				+ ((this.key != null) ? "the key at " + this.key : "the record's key");
		Fields row = new Fields();
		this.partOfRow = row.input(JsonPath.parse(options.text("row_field", "$")));
		this.rowEditors = row.editors();
	}

	/**
	 * Turns rows into JSON, with the mapper of the runtime that asks for the first one.
	 */
	static Function<Object, byte[]> encoder() {
		// Finding the runtime takes as long as the lookup itself.
		AtomicReference<@Nullable JsonMapping> found = new AtomicReference<>();
		return (row) -> {
			if (row instanceof byte[] json) {
				return json;
			}
			JsonMapping mapping = found.get();
			if (mapping == null) {
				mapping = SluiceRuntime.current().mapping();
				found.set(mapping);
			}
			return mapping.codecFor(row.getClass()).write(row);
		};
	}

	@Override
	public void process(JsonRecord record) {
		String key = (this.key != null) ? record.text(this.key) : record.envelope().key();
		byte[] row = (key != null) ? record.chain().lookUp(this.table, key).orElse(null) : null;
		RecordEditor editor = this.rowEditors.get();
		PathValue value = (row != null) ? find(editor, row) : null;
		if (value != null) {
			record.put(this.target, editor.buffer.bytes, value.start, value.end);
		}
		else {
			this.onMiss.apply(record, this.miss);
		}
	}

	private @Nullable PathValue find(RecordEditor editor, byte[] row) {
		try {
			editor.load(row);
			return editor.find(this.partOfRow);
		}
		catch (JsonRecordException ex) {
			throw new JsonRecordException(
					"Its row in the lookup table " + this.table + " is wrong. " + ex.getMessage());
		}
	}

}
