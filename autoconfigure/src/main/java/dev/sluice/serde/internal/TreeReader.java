package dev.sluice.serde.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Reads dynamic rows, as the default mapper does.
 */
final class TreeReader extends ValueReader {

	private static final int LONGEST_KEPT_NAME = 100;

	private final NumberReader numbers;

	/**
	 * Names that were read, so that a map need not hash them again. Threads may overwrite
	 * them at will.
	 */
	private final @Nullable Name[] names = new Name[1 << 12];

	/** How many members objects have at each depth: a guess, kept in the same way. */
	private final int[] sizes = new int[JsonMapping.MAX_DEPTH + 1];

	TreeReader(JsonCodec<Object> mapper) {
		super(mapper, false);
		this.numbers = new NumberReader(mapper, false, NumberReader.Kind.NODE);
	}

	@Override
	JsonNode read(Text text) {
		byte first = text.bytes[text.at];
		return switch (first) {
			case '{' -> object(text);
			case '[' -> array(text);
			case '"' -> TextNode.valueOf(TextReader.string(text));
			case 't', 'f', 'n' -> {
				text.at = JsonSyntax.value(text.bytes, text.at, text.depth);
				yield (first == 'n') ? NullNode.getInstance() : BooleanNode.valueOf(first == 't');
			}
			default -> (JsonNode) Objects.requireNonNull(this.numbers.read(text));
		};
	}

	private JsonNode object(Text text) {
		int depth = text.depth;
		int expected = this.sizes[depth];
		Map<String, JsonNode> members = new LinkedHashMap<>(expected + expected / 3 + 1);
		for (boolean more = text.enter('}'); more; more = text.next('}')) {
			members.put(name(text), read(text));
		}
		if (members.size() > expected || members.size() < expected / 2) {
			this.sizes[depth] = members.size();
		}
		return new ObjectNode(JsonNodeFactory.instance, members);
	}

	private JsonNode array(Text text) {
		ArrayNode array = JsonNodeFactory.instance.arrayNode();
		for (boolean more = text.enter(']'); more; more = text.next(']')) {
			array.add(read(text));
		}
		return array;
	}

	/** Reads a name and its colon. */
	private String name(Text text) {
		byte[] b = text.bytes;
		int start = text.at;
		int end = JsonSyntax.plain(b, JsonSyntax.quote(b, start));
		int place = placeOf(b, start, end);
		Name known = this.names[place];
		if (known != null && text.pass(known)) {
			return known.text();
		}
		// Among a few hundred names, some share a place.
		Name other = this.names[place ^ 1];
		if (other != null && text.pass(other)) {
			return other.text();
		}
		String name = TextReader.name(text);
		if (name.length() <= LONGEST_KEPT_NAME) {
			this.names[place ^ 1] = (known != null) ? known : other;
			this.names[place] = Name.of(name);
		}
		text.at = JsonSyntax.colon(b, text.at);
		return name;
	}

	// From the first and the last eight bytes, and none of what follows the name.
	private int placeOf(byte[] b, int start, int end) {
		long head = JsonSyntax.word(b, start);
		long mixed = (end - start < Long.BYTES) ? head << (Byte.SIZE * (Long.BYTES - (end - start)))
				: head + 31 * JsonSyntax.word(b, end - Long.BYTES);
		return (int) (((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> 40) & (this.names.length - 1);
	}

}
