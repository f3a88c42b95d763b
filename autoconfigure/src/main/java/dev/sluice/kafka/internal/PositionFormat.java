package dev.sluice.kafka.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * The records of the positions topic. This is a stored format, which later releases must
 * go on reading. The key is the JSON array {@code ["group","source","split"]}, and the
 * value is {@code {"version":1,"position":"text"}}. The key has no version, so that
 * compaction replaces a record of any version.
 */
final class PositionFormat {

	private static final int VERSION = 1;

	private static final ObjectMapper JSON = new ObjectMapper();

	private PositionFormat() {
	}

	static byte[] key(Key key) {
		ArrayNode array = JsonNodeFactory.instance.arrayNode();
		return bytes(array.add(key.group()).add(key.source()).add(key.split()));
	}

	/** Gives {@code null} for another group's key, and for one that is not Sluice's. */
	static @Nullable Key keyInGroup(byte[] key, String group) {
		try {
			JsonNode parts = JSON.readTree(key);
			return group.equals(parts.path(0).textValue())
					? new Key(group, parts.path(1).asText(), parts.path(2).asText()) : null;
		}
		catch (IOException ex) {
			return null;
		}
	}

	static byte[] value(String position) {
		return bytes(JsonNodeFactory.instance.objectNode().put("version", VERSION).put("position", position));
	}

	private static byte[] bytes(JsonNode node) {
		return node.toString().getBytes(StandardCharsets.UTF_8);
	}

	static String position(Key key, byte[] value) {
		JsonNode stored;
		try {
			stored = JSON.readTree(value);
		}
		catch (IOException ex) {
			throw unreadable(key, "is not JSON");
		}
		JsonNode version = stored.path("version");
		if (version.isInt() && version.intValue() > VERSION) {
			throw unreadable(key,
					"has version " + version.intValue() + ", which only a later release of Sluice can read");
		}
		if (version.intValue() != VERSION || !stored.path("position").isTextual()) {
			throw unreadable(key, "was not written by Sluice");
		}
		return stored.path("position").textValue();
	}

	static SluiceException unreadable(Key key, String why) {
		return new SluiceException("The position of group " + key.group() + " for " + key.source() + ", part "
				+ key.split() + ", in topic " + PositionsTopic.NAME + " " + why
				+ ". Write a tombstone for its key, or use another group id.");
	}

	/**
	 * Whose position a record holds.
	 *
	 * @param group the group id
	 * @param source what is read, such as a topic, a table or a folder
	 * @param split the part of the source, such as a partition or a file
	 */
	record Key(String group, String source, String split) {
	}

}
