package dev.sluice.json;

import java.util.LinkedHashSet;
import java.util.Set;

import org.jspecify.annotations.Nullable;

/**
 * What the processors of one chain have declared so far.
 */
final class Declarations {

	final LeakCheck leaks = new LeakCheck();

	final Set<String> topics = new LinkedHashSet<>();

	final Set<String> lookupTables = new LinkedHashSet<>();

	boolean setsKey;

	boolean threadSafe = true;

	// The rest belongs to the current stage.

	Fields fields = new Fields();

	WriteConflictCheck conflicts = new WriteConflictCheck(false);

	@Nullable Split split;

	/** Begins the next stage, and returns the processor that starts its output. */
	Processor startAfterSplit() {
		this.fields = new Fields();
		this.conflicts = new WriteConflictCheck(true);
		this.split = null;
		Field input = this.fields.input(JsonPath.ROOT);
		OutputField output = this.fields.output(JsonPath.ROOT);
		return (record) -> record.copy(input, output);
	}

}
