package dev.sluice.serde.internal;

import java.util.LinkedHashMap;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@link JsonNode} rows as Sluice's default mapper does.
 */
final class TreeReader implements ValueReader {

	private static final NumberReader NUMBERS = new NumberReader(NumberReader.Kind.NODE, true);

	/**
	 * A cache of names, whose strings already know their hash codes. Threads overwrite it
	 * without synchronization.
	 */
	private final @Nullable EncodedName[] names = new EncodedName[1 << 12];

	/** How many members objects have at each depth: a hint, shared in the same way. */
	private final int[] sizes = new int[JsonMapping.MAX_DEPTH + 1];

	@Override
	public JsonNode read(JsonInput in) {
		return switch (in.bytes[in.at]) {
			case '{' -> object(in);
			case '[' -> array(in);
			case '"' -> TextNode.valueOf(in.readString());
			case 't', 'f', 'n' -> in.skipNull() ? NullNode.getInstance() : BooleanNode.valueOf(in.readBoolean());
			default -> (JsonNode) NUMBERS.read(in);
		};
	}

	private JsonNode object(JsonInput in) {
		int depth = in.depth;
		int expected = this.sizes[depth];
		Map<String, JsonNode> members = new LinkedHashMap<>(expected + expected / 3 + 1);
		for (boolean more = in.enter('{', '}'); more; more = in.next('}')) {
			members.put(name(in), read(in));
		}
		if (members.size() > expected || members.size() < expected / 2) {
			this.sizes[depth] = members.size();
		}
		return new ObjectNode(JsonNodeFactory.instance, members);
	}

	private JsonNode array(JsonInput in) {
		ArrayNode array = JsonNodeFactory.instance.arrayNode();
		for (boolean more = in.enter('[', ']'); more; more = in.next(']')) {
			array.add(read(in));
		}
		return array;
	}

	/** Reads a name and its colon. */
	private String name(JsonInput in) {
		byte[] b = in.bytes;
		int start = in.at;
		int end = JsonSyntax.plain(b, JsonSyntax.quote(b, start));
		int index = hashOf(b, start, end);
		EncodedName known = this.names[index];
		if (known != null && in.skipName(known)) {
			return known.text();
		}
		// Among a few hundred names, some share an index.
		EncodedName other = this.names[index ^ 1];
		if (other != null && in.skipName(other)) {
			return other.text();
		}
		String name = in.readName();
		EncodedName encoded = EncodedName.of(name);
		if (encoded != null) {
			this.names[index ^ 1] = (known != null) ? known : other;
			this.names[index] = encoded;
		}
		return name;
	}

	// Hashes the first and the last eight bytes of the name, and nothing after it.
	private int hashOf(byte[] b, int start, int end) {
		long head = JsonSyntax.word(b, start);
		long mixed = (end - start < Long.BYTES) ? head << (Byte.SIZE * (Long.BYTES - (end - start)))
				: head + 31 * JsonSyntax.word(b, end - Long.BYTES);
		return (int) (((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> 40) & (this.names.length - 1);
	}

}
