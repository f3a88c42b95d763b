package dev.sluice.json;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.flow.Message;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * The record that a {@link Processor} works on: the input, which never changes, and the
 * output so far. Reading a {@link Field} reads the input, and reading an
 * {@link OutputField} the output. A write creates the objects and arrays on its way.
 */
public final class JsonRecord {

	private final Message<byte[]> message;

	private final RecordEditor document;

	private final RecordBuffer buffer;

	private final boolean maySetKey;

	private final Set<String> topics;

	private Message<byte[]> result;

	private @Nullable JsonNode tree;

	private @Nullable String route;

	private List<String> copies = List.of();

	private boolean dropped;

	JsonRecord(Message<byte[]> message, RecordEditor document, boolean maySetKey, Set<String> topics) {
		this.message = message;
		this.result = message;
		this.document = document;
		this.buffer = document.buffer;
		this.maySetKey = maySetKey;
		this.topics = topics;
	}

	/**
	 * Gives the input as it was read.
	 * @return its key, headers, time, origin and bytes
	 */
	public Message<byte[]> message() {
		return this.message;
	}

	/**
	 * Gives the whole input as a tree, which is built on the first call and shared with
	 * later processors: do not change it. Reading fields is much quicker.
	 * @return the tree, with its numbers exact
	 */
	public JsonNode input() {
		if (this.tree == null) {
			this.tree = parse(this.document.input());
		}
		return this.tree;
	}

	public boolean exists(Field field) {
		return this.document.find(field) != null;
	}

	public JsonNodeType type(Field field) {
		return typeOf(this.document.find(field));
	}

	/**
	 * Reads a string.
	 * @param field where
	 * @return its content, or {@code null} if the field is missing or of another type
	 */
	public @Nullable String string(Field field) {
		PathValue slot = this.document.find(field);
		return (slot != null && typeOf(slot) == JsonNodeType.STRING) ? this.buffer.string(slot.start, slot.end) : null;
	}

	/**
	 * Reads any value as text.
	 * @param field where
	 * @return a string's content, another value's JSON, or {@code null} if the field is
	 * missing or null
	 */
	public @Nullable String text(Field field) {
		PathValue slot = this.document.find(field);
		if (slot == null || typeOf(slot) == JsonNodeType.NULL) {
			return null;
		}
		return (typeOf(slot) == JsonNodeType.STRING) ? this.buffer.string(slot.start, slot.end)
				: this.buffer.text(slot.start, slot.end);
	}

	/**
	 * Reads a number, or a string that holds one. More than 1,000 digits fail the record.
	 * @param field where
	 * @return the exact number, or {@code null} if there is none
	 */
	public @Nullable BigDecimal number(Field field) {
		String text = text(field);
		return (text != null && (type(field) == JsonNodeType.NUMBER || NumberParser.isNumber(text)))
				? NumberParser.parse(text, field) : null;
	}

	/**
	 * Reads one value as a tree.
	 * @param field where
	 * @return a new tree, or a {@link MissingNode}
	 */
	public JsonNode node(Field field) {
		PathValue slot = this.document.find(field);
		return (slot != null) ? parse(slot) : MissingNode.getInstance();
	}

	public void set(OutputField field, String text) {
		int start = this.buffer.size;
		this.buffer.appendString(text);
		this.document.put(field, start, this.buffer.size);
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
		PathValue slot = this.document.find(source);
		if (slot != null) {
			this.document.put(target, slot.start, slot.end);
		}
	}

	/**
	 * Moves a value within the output, if it exists.
	 * @param source where from
	 * @param target where to, once the value is removed
	 */
	public void move(OutputField source, OutputField target) {
		PathValue slot = this.document.find(source);
		if (slot != null) {
			int start = slot.start;
			int end = slot.end;
			this.document.remove(source);
			this.document.put(target, start, end);
		}
	}

	/**
	 * Removes a value from the output, if it exists. Later elements of an array move up.
	 * @param field where
	 */
	public void remove(OutputField field) {
		this.document.remove(field);
	}

	/**
	 * Replaces the key. It needs {@link ProcessorSetup#setsKey()}.
	 * @param key the key, written as UTF-8, or {@code null} for none
	 */
	public void setKey(@Nullable String key) {
		if (!this.maySetKey) {
			throw new JsonRecordException("A processor sets the key, so its generator must call setup.setsKey()");
		}
		this.result = this.result.withKey(key);
	}

	/**
	 * Sets a header, in place of all that have its name.
	 * @param name the header's name
	 * @param text its value, written as UTF-8
	 */
	public void setHeader(String name, String text) {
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

	boolean isDropped() {
		return this.dropped;
	}

	/** Gives the input with the key and headers that processors have set. */
	Message<byte[]> envelope() {
		return this.result;
	}

	byte[] output() {
		return this.document.output();
	}

	RoutedOutput routed() {
		return new RoutedOutput(output(), this.route, this.copies);
	}

	private String declared(String topic) {
		if (!this.topics.contains(topic)) {
			throw new JsonRecordException(
					"A processor chose a topic that its generator did not give to setup.routesTo");
		}
		return topic;
	}

	private void put(OutputField field, byte[] json) {
		int start = this.buffer.size;
		this.buffer.append(json);
		this.document.put(field, start, this.buffer.size);
	}

	private JsonNodeType typeOf(@Nullable PathValue slot) {
		return (slot == null) ? JsonNodeType.MISSING : switch (this.buffer.bytes[slot.start]) {
			case '"' -> JsonNodeType.STRING;
			case '{' -> JsonNodeType.OBJECT;
			case '[' -> JsonNodeType.ARRAY;
			case 't', 'f' -> JsonNodeType.BOOLEAN;
			case 'n' -> JsonNodeType.NULL;
			default -> JsonNodeType.NUMBER;
		};
	}

	private JsonNode parse(PathValue slot) {
		return Objects.requireNonNull(Trees.CODEC.read(this.buffer.bytes, slot.start, slot.end - slot.start));
	}

	// A class of its own, so that Jackson starts only if a processor wants a tree.
	private static final class Trees {

		static final JsonCodec<JsonNode> CODEC = JsonMapping.standard().codec(JsonNode.class);

	}

}
