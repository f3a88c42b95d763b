package dev.sluice.json;

import java.util.LinkedHashSet;
import java.util.Set;

import dev.sluice.json.WriteConflictCheck.Write;

/**
 * What a {@link Generator} works with: its options, and the chain being compiled, to
 * which it declares all that its processor will touch. A path is one top-level key, or
 * starts with {@code $}: {@code $.a.b}, {@code $.a[1]}, {@code $['dotted.key']}. A bad or
 * conflicting path throws {@link TemplateException}.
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
		JsonPath parsed = JsonPath.parse(path);
		for (JsonPath.Step step : parsed.steps()) {
			if (step.kind() == JsonPath.Kind.INDEX && JsonPath.indexOf(step.name()) > RecordEditor.MAX_PADDED_INDEX) {
				throw new TemplateException(path + " would pad an array with too many nulls",
						"Use an index of at most " + RecordEditor.MAX_PADDED_INDEX);
			}
		}
		this.chain.plan.write(new Write(this.name, parsed, always, scalar));
		return new OutputField(parsed, this.chain.paths);
	}

	/**
	 * Declares a change to what earlier processors put in the output.
	 * @param path where
	 * @return the field
	 */
	public OutputField edits(String path) {
		JsonPath parsed = JsonPath.parse(path);
		this.chain.plan.edit(parsed);
		return new OutputField(parsed, this.chain.paths);
	}

	/**
	 * Declares the removal of what earlier processors put in the output.
	 * @param path where
	 * @return the field
	 */
	public OutputField removes(String path) {
		JsonPath parsed = JsonPath.parse(path);
		this.chain.plan.remove(parsed);
		return new OutputField(parsed, this.chain.paths);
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

		final WriteConflictCheck plan = new WriteConflictCheck();

		final Set<String> topics = new LinkedHashSet<>();

		boolean setsKey;

		boolean threadSafe = true;

	}

}
