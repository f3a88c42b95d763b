package dev.sluice.json;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.MissingNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;

/**
 * The record that a {@link Processor} works on: the input, which never changes, and the
 * output so far. Reading a {@link Field} reads the input, and reading an
 * {@link OutputField} the output. A write creates the objects and arrays on its way. A
 * field with {@code [*]} is that of the element for which the processor is being called.
 */
public final class JsonRecord {

	private final Message<byte[]> message;

	private final RecordEditor editor;

	private final RecordBuffer buffer;

	private final JsonChain chain;

	private @Nullable WorkLimit work;

	private Message<byte[]> result;

	private @Nullable JsonNode tree;

	private @Nullable String route;

	private List<String> copies = List.of();

	private boolean dropped;

	private long keyAndHeaderBytes;

	JsonRecord(Message<byte[]> message, RecordEditor editor, JsonChain chain) {
		this.message = message;
		this.result = message;
		this.editor = editor;
		this.buffer = editor.buffer;
		this.chain = chain;
	}

	/**
	 * Makes one record of a split, with the key, headers and routes that this one has.
	 */
	JsonRecord piece(byte[] value, RecordEditor editor) {
		JsonRecord piece = new JsonRecord(this.result.withValue(value), editor, this.chain);
		piece.work = work();
		piece.route = this.route;
		piece.copies = this.copies;
		return piece;
	}

	/**
	 * Returns the input as it was read, or as the last split made it.
	 * @return its key, headers, time, origin and bytes
	 */
	public Message<byte[]> message() {
		return this.message;
	}

	/**
	 * Returns the whole input as a tree, which is built on the first call and shared with
	 * later processors: do not change it. Reading fields is much quicker.
	 * @return the tree, with its numbers exact
	 */
	public JsonNode input() {
		if (this.tree == null) {
			this.tree = parse(this.editor.input());
		}
		return this.tree;
	}

	public boolean exists(Field field) {
		return this.editor.find(field) != null;
	}

	public JsonNodeType type(Field field) {
		return typeOf(this.editor.find(field));
	}

	/**
	 * Reads a string.
	 * @param field where
	 * @return its content, or {@code null} if the field is missing or of another type.
	 * Another type in a field from {@link ProcessorSetup#edits} fails the record.
	 */
	public @Nullable String string(Field field) {
		PathValue value = this.editor.find(field);
		if (value != null && typeOf(value) == JsonNodeType.STRING) {
			return this.buffer.string(value.start, value.end);
		}
		refuseOtherType(field, "a string");
		return null;
	}

	/**
	 * Reads any value as text.
	 * @param field where
	 * @return a string's content, another value's JSON, or {@code null} if the field is
	 * missing or null
	 */
	public @Nullable String text(Field field) {
		PathValue value = this.editor.find(field);
		if (value == null || typeOf(value) == JsonNodeType.NULL) {
			return null;
		}
		return (typeOf(value) == JsonNodeType.STRING) ? this.buffer.string(value.start, value.end)
				: this.buffer.text(value.start, value.end);
	}

	/**
	 * Reads a number, or a string that holds one. More than 1,000 digits fail the record.
	 * @param field where
	 * @return the exact number, or {@code null} if there is none. Another value in a
	 * field from {@link ProcessorSetup#edits} fails the record.
	 */
	public @Nullable BigDecimal number(Field field) {
		String text = text(field);
		if (text != null && (type(field) == JsonNodeType.NUMBER || NumberParser.isNumber(text))) {
			return NumberParser.parse(text, field);
		}
		refuseOtherType(field, "a number");
		return null;
	}

	/**
	 * Reads one value as a tree.
	 * @param field where
	 * @return a new tree, or a {@link MissingNode}
	 */
	public JsonNode node(Field field) {
		PathValue value = this.editor.find(field);
		return (value != null) ? parse(value) : MissingNode.getInstance();
	}

	public void set(OutputField field, String text) {
		int start = this.buffer.size;
		this.buffer.appendString(text);
		this.editor.put(field, start, this.buffer.size);
	}

	public void set(OutputField field, Constant value) {
		put(field, value.bytes);
	}

	/**
	 * Writes any value.
	 * @param field where
	 * @param value the value; a {@link MissingNode} writes nothing
	 */
	public void set(OutputField field, JsonNode value) {
		if (!value.isMissingNode()) {
			put(field, Trees.CODEC.write(value));
		}
	}

	/**
	 * Copies a value byte for byte, if it exists.
	 * @param source where from
	 * @param target where to
	 */
	public void copy(Field source, OutputField target) {
		PathValue value = this.editor.find(source);
		if (value != null) {
			this.editor.put(target, value.start, value.end);
		}
	}

	/**
	 * Moves a value within the output, if it exists.
	 * @param source where from
	 * @param target where to, once the value is removed
	 */
	public void move(OutputField source, OutputField target) {
		PathValue value = this.editor.find(source);
		if (value != null) {
			int start = value.start;
			int end = value.end;
			this.editor.remove(source);
			this.editor.put(target, start, end);
		}
	}

	/**
	 * Removes a value from the output, if it exists. Later elements of an array move up.
	 * @param field where
	 */
	public void remove(OutputField field) {
		this.editor.remove(field);
	}

	/**
	 * Replaces the key. It needs {@link ProcessorSetup#setsKey()}.
	 * @param key the key, written as UTF-8, or {@code null} for none
	 */
	public void setKey(@Nullable String key) {
		if (!this.chain.setsKey()) {
			throw new JsonRecordException("A processor sets the key, so its generator must call setup.setsKey()");
		}
		if (key != null) {
			countTowardsLimit(key);
		}
		this.result = this.result.withKey(key);
	}

	/**
	 * Sets a header, in place of all that have its name.
	 * @param name the header's name
	 * @param text its value, written as UTF-8
	 */
	public void setHeader(String name, String text) {
		countTowardsLimit(text);
		this.result = this.result.withHeader(name, text);
	}

	/**
	 * Sends the record to another topic in place of the stream's output topic.
	 * @param topic one that was given to {@link ProcessorSetup#routesTo}
	 */
	public void routeTo(String topic) {
		this.route = declared(topic);
	}

	public boolean isRouted() {
		return this.route != null;
	}

	/**
	 * Sends the record to a further topic.
	 * @param topic one that was given to {@link ProcessorSetup#routesTo}
	 */
	public void copyTo(String topic) {
		this.copies = new ArrayList<>(this.copies);
		this.copies.add(declared(topic));
	}

	/** Drops the record: it is counted as filtered, and no later processor sees it. */
	public void drop() {
		this.dropped = true;
	}

	RecordEditor editor() {
		return this.editor;
	}

	JsonChain chain() {
		return this.chain;
	}

	WorkLimit work() {
		if (this.work == null) {
			this.work = new WorkLimit(this.buffer.recordBytes);
		}
		return this.work;
	}

	OutputLimit outputLimit() {
		return this.buffer.outputLimit();
	}

	boolean isDropped() {
		return this.dropped;
	}

	/** Returns the input with the key and headers that processors have set. */
	Message<byte[]> envelope() {
		return this.result;
	}

	byte[] output() {
		return this.editor.output(this.keyAndHeaderBytes);
	}

	RoutedOutput routed(byte[] output) {
		return new RoutedOutput(output, this.route, this.copies);
	}

	private String declared(String topic) {
		if (!this.chain.topics().contains(topic)) {
			throw new JsonRecordException(
					"A processor chose a topic that its generator did not give to setup.routesTo");
		}
		return topic;
	}

	void put(OutputField field, byte[] json) {
		put(field, json, 0, json.length);
	}

	void put(OutputField field, byte[] json, int from, int to) {
		int start = this.buffer.size;
		this.buffer.append(json, from, to);
		this.editor.put(field, start, this.buffer.size);
	}

	private JsonNodeType typeOf(@Nullable PathValue value) {
		return this.editor.typeOf(value);
	}

	/**
	 * An edit that skipped a value of an unexpected type would let that value through.
	 */
	private void refuseOtherType(Field field, String needed) {
		if (field.refusesOtherShapes) {
			JsonNodeType type = type(field);
			if (type != JsonNodeType.MISSING && type != JsonNodeType.NULL) {
				throw new JsonRecordException("Cannot edit " + field + ": it is " + RecordEditor.describe(type)
						+ ", and the processor needs " + needed);
			}
		}
	}

	private void countTowardsLimit(String keyOrHeader) {
		this.keyAndHeaderBytes += keyOrHeader.length();
		outputLimit().check(this.keyAndHeaderBytes);
	}

	JsonNode parse(PathValue value) {
		return Objects.requireNonNull(Trees.CODEC.read(this.buffer.bytes, value.start, value.end - value.start));
	}

	// A holder class, so that Jackson is initialized only when a processor needs a tree.
	private static final class Trees {

		static final JsonCodec<JsonNode> CODEC = JsonMapping.standard().codec(JsonNode.class);

	}

}
