package dev.sluice.json;

import java.util.Objects;
import java.util.function.Supplier;

import dev.sluice.json.OutputChange.Effect;
import dev.sluice.json.WriteConflictCheck.Write;

/**
 * Gives a {@link Generator} its options, and lets it declare every path and topic that
 * its processor uses. A path is one top-level key, or starts with {@code $}:
 * {@code $.a.b}, {@code $.a[1]}, {@code $['dotted.key']}. A bad or conflicting path
 * throws {@link TemplateException}.
 * <p>
 * If its paths in the output have {@code [*]}, they must be the same up to the last one,
 * and the processor is called for each element of that array. A {@code [*]} in a path
 * that it reads then stands for the same index. One that the output's paths do not have
 * gathers all the values into an array.
 */
public final class ProcessorSetup {

	private final String name;

	private final Options options;

	private final Declarations chain;

	private ElementLoop.Builder loop = new ElementLoop.Builder();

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
	 * Declares a read of the original input, or of what an earlier {@code compute_field}
	 * or {@code lookup} has added to the output.
	 * @param path where
	 * @return the field
	 */
	public Field reads(String path) {
		JsonPath parsed = JsonPath.parse(path);
		return reads(parsed, this.chain.conflicts.holds(parsed, Write::added));
	}

	/**
	 * Declares a read of the input, or of what any earlier processor wrote at that path.
	 */
	Field readsWritten(JsonPath path) {
		return reads(path, this.chain.conflicts.holds(path, (write) -> write.added() || write.path().size() > 0));
	}

	Field reads(JsonPath path, boolean inOutput) {
		return this.loop.read(inOutput ? this.chain.fields.output(path) : this.chain.fields.input(path));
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
		return writes(new Write(this.name, JsonPath.parse(path), always, scalar, false), Effect.REPLACES);
	}

	/** Declares a write that is skipped where its source is missing. */
	OutputField mayWrite(String path, boolean scalar) {
		return writes(new Write(this.name, JsonPath.parse(path), false, scalar, false), Effect.MAY_REPLACE);
	}

	/** Declares a write that later processors read. */
	OutputField adds(JsonPath path, Effect effect) {
		return writes(new Write(this.name, path, false, false, true), effect);
	}

	private OutputField writes(Write write, Effect effect) {
		OutputField field = checkedWrite(write);
		this.chain.leaks.written(this.name, field.path, effect);
		return this.loop.written(field);
	}

	private OutputField checkedWrite(Write write) {
		JsonPath parsed = write.path();
		for (JsonPath.Step step : parsed.steps()) {
			if (step.kind() == JsonPath.Kind.INDEX && JsonPath.indexOf(step.name()) > RecordEditor.MAX_PADDED_INDEX) {
				throw new TemplateException(parsed + " would pad an array with too many nulls",
						"Use an index of at most " + RecordEditor.MAX_PADDED_INDEX);
			}
		}
		this.chain.conflicts.write(write);
		return this.chain.fields.output(parsed);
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
		OutputField field = this.chain.fields.output(EditPathParser.parse(path));
		this.chain.conflicts.edit(field.path);
		this.chain.leaks.edited(this.name, field.path);
		field.refuseOtherShapes();
		return this.loop.edited(field);
	}

	/**
	 * Declares the removal of what earlier processors put in the output. The field fails
	 * closed, like one from {@link #edits}.
	 * @param path where
	 * @return the field
	 */
	public OutputField removes(String path) {
		OutputField field = edits(path);
		this.chain.conflicts.forget(field.path);
		this.chain.leaks.removed(this.name, field.path);
		return field;
	}

	/** Declares a move within the output, and returns the processor that makes it. */
	Processor moves(String sourcePath, String targetPath) {
		OutputField source = this.loop.edited(this.chain.fields.output(JsonPath.parse(sourcePath)));
		boolean added = this.chain.conflicts.holds(source.path, Write::added);
		this.chain.conflicts.edit(source.path);
		this.chain.conflicts.forget(source.path);
		OutputField target = checkedWrite(new Write(this.name, JsonPath.parse(targetPath), false, false, added));
		if (!Objects.equals(source.wildcard, target.wildcard)) {
			throw new TemplateException(source + " and " + target + " differ before their last [*]",
					"A rename keeps a value in its element: use copy_field and remove_field");
		}
		this.chain.leaks.moved(this.name, source, target.path);
		return (record) -> record.move(source, target);
	}

	/** Declares that the target, which was the last write, gets the source's value. */
	void copies(Field source, OutputField target) {
		int paired = target.path.wildcards();
		JsonPath place = (source.path.wildcards() > paired) ? target.path.append(JsonPath.Step.WILDCARD) : target.path;
		this.chain.leaks.copied(new ValueCopy(source, source.path, place, paired, ValueCopy.Extent.WHOLE));
	}

	/** Declares that the key or a header, as the text says, gets the source's value. */
	void exports(Field source, String target) {
		this.chain.leaks.exported(this.name, source, target);
	}

	/**
	 * Makes a processor that is called for each element that its output paths stand for.
	 */
	Processor forEachElement(Supplier<Processor> declarations) {
		ElementLoop.Builder outer = this.loop;
		this.loop = new ElementLoop.Builder();
		Processor processor = this.loop.build(declarations.get(),
				(elements) -> this.chain.conflicts.edit(this.name, elements));
		this.chain.fields.endSharing();
		this.loop = outer;
		return processor;
	}

	String name() {
		return this.name;
	}

	Declarations declarations() {
		return this.chain;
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

}
