package dev.sluice.json;

import java.util.LinkedHashSet;
import java.util.Set;

import dev.sluice.json.WriteConflictCheck.Write;

/**
 * Returns a {@link Generator} its options, and lets it declare every path and topic that
 * its processor uses. A path is one top-level key, or starts with {@code $}:
 * {@code $.a.b}, {@code $.a[1]}, {@code $['dotted.key']}. A bad or conflicting path
 * throws {@link TemplateException}.
 */
public final class ProcessorSetup {

	private final String name;

	private final Options options;

	private final Declarations chain;

	private boolean threadSafe;

	ProcessorSetup(String name, Options options, Declarations chain) {
		this.name = name;
		this.options = options;
		this.chain = chain;
	}

	public Options options() {
		return this.options;
	}

	/**
	 * Declares a read of the original input.
	 * @param path where
	 * @return the field
	 */
	public Field reads(String path) {
		return new Field(JsonPath.parse(path), this.chain.paths);
	}

	/**
	 * Declares a write of any value to the output.
	 * @param path where
	 * @return the field
	 */
	public OutputField writes(String path) {
		return writes(path, false, false);
	}

	/**
	 * Declares a write of a string, so that a later write inside it is found at start-up.
	 * @param path where
	 * @return the field
	 */
	public OutputField writesText(String path) {
		return writes(path, false, true);
	}

	/**
	 * Declares a write that every record gets, so that an earlier write to the same path
	 * is found at start-up.
	 * @param path where
	 * @param value what
	 * @return the field
	 */
	public OutputField alwaysWrites(String path, Constant value) {
		return writes(path, true, value.isScalar());
	}

	private OutputField writes(String path, boolean always, boolean scalar) {
		OutputField field = checkedWrite(JsonPath.parse(path), always, scalar);
		this.chain.leaks.written(field.path);
		return field;
	}

	private OutputField checkedWrite(JsonPath parsed, boolean always, boolean scalar) {
		for (JsonPath.Step step : parsed.steps()) {
			if (step.kind() == JsonPath.Kind.INDEX && JsonPath.indexOf(step.name()) > RecordEditor.MAX_PADDED_INDEX) {
				throw new TemplateException(parsed + " would pad an array with too many nulls",
						"Use an index of at most " + RecordEditor.MAX_PADDED_INDEX);
			}
		}
		this.chain.conflicts.write(new Write(this.name, parsed, always, scalar));
		return new OutputField(parsed, this.chain.paths, false);
	}

	/**
	 * Declares a change to what earlier processors put in the output, such as a hash. The
	 * field fails closed: a record fails if the path meets another kind of value than it
	 * needs, or if {@link JsonRecord#string} or {@link JsonRecord#number} finds another
	 * type. An absent or null value reads as {@code null}. A key that looks like path
	 * syntax must be quoted.
	 * @param path where
	 * @return the field
	 */
	public OutputField edits(String path) {
		JsonPath parsed = EditPathParser.parse(path);
		this.chain.conflicts.edit(parsed);
		return editedField(parsed);
	}

	/**
	 * Declares the removal of what earlier processors put in the output. The field fails
	 * closed, like one from {@link #edits}.
	 * @param path where
	 * @return the field
	 */
	public OutputField removes(String path) {
		JsonPath parsed = EditPathParser.parse(path);
		this.chain.conflicts.remove(parsed);
		return editedField(parsed);
	}

	private OutputField editedField(JsonPath path) {
		this.chain.leaks.edited(path);
		return new OutputField(path, this.chain.paths, true);
	}

	/** Declares a move within the output, and returns the processor that makes it. */
	Processor moves(String sourcePath, String targetPath) {
		OutputField source = new OutputField(JsonPath.parse(sourcePath), this.chain.paths, false);
		this.chain.conflicts.remove(source.path);
		OutputField target = checkedWrite(JsonPath.parse(targetPath), false, false);
		this.chain.leaks.moved(this.name, source, target.path);
		return (record) -> record.move(source, target);
	}

	/** Declares that the target gets the source's whole value. */
	void copies(Field source, OutputField target) {
		this.chain.leaks.copied(this.name, source.path, target.path);
	}

	/** Declares that the key or a header, as the text says, gets the source's value. */
	void exports(Field source, String target) {
		this.chain.leaks.exported(this.name, source.path, target);
	}

	/** Declares that the value of an edited field must not be written anywhere else. */
	void masks(OutputField field) {
		this.chain.leaks.masked(this.name, field.path);
	}

	/**
	 * Declares that the processor sets keys. The chain then drops tombstones, whose old
	 * key would delete the wrong record.
	 */
	public void setsKey() {
		this.chain.setsKey = true;
	}

	/**
	 * Declares a topic that the processor sends records to.
	 * @param topic its name
	 */
	public void routesTo(String topic) {
		this.chain.topics.add(TopicNames.checked(topic));
	}

	/**
	 * Declares that several threads may call the processor at once. A chain of only such
	 * processors runs in parallel without being given workers.
	 */
	public void threadSafe() {
		this.threadSafe = true;
	}

	boolean isThreadSafe() {
		return this.threadSafe;
	}

	/** What all the processors of one chain have declared. */
	static final class Declarations {

		final PathTree.Builder paths = new PathTree.Builder();

		final WriteConflictCheck conflicts = new WriteConflictCheck();

		final LeakCheck leaks = new LeakCheck();

		final Set<String> topics = new LinkedHashSet<>();

		boolean setsKey;

		boolean threadSafe = true;

	}

}
