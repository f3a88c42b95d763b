package dev.sluice.schema.internal;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Jackson3Nodes;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

/**
 * Converts between JSON trees and the rows that a binary format handles as plain JSON.
 *
 * @param <T> the type of the rows; {@code byte[]} is JSON text
 */
public final class JsonRows<T> {

	private final Type type;

	private final JsonMapping mapping;

	private final JsonCodec<JsonNode> trees;

	public JsonRows(Type type, JsonMapping mapping) {
		this.type = type;
		this.mapping = mapping;
		this.trees = JsonFormat.of(JsonNode.class, mapping);
	}

	/**
	 * Tells whether a class holds JSON, whatever its shape.
	 * @param type the class
	 * @return whether it is a map, or a tree of either Jackson
	 */
	public static boolean isTree(Class<?> type) {
		return JsonNode.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type) || Jackson3Nodes.isNode(type);
	}

	public JsonNode toTree(Object row) {
		if (row instanceof JsonNode tree) {
			return tree;
		}
		try {
			Type written = (this.type == Object.class) ? row.getClass() : this.type;
			byte[] json = (row instanceof byte[] text) ? text : this.mapping.codecFor(written).write(row);
			return Objects.requireNonNullElse(this.trees.read(json), NullNode.getInstance());
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

	@SuppressWarnings("unchecked") // Each cast follows a check of the type.
	public @Nullable T fromTree(JsonNode tree) {
		if (this.type == JsonNode.class) {
			return (T) tree;
		}
		try {
			byte[] json = this.trees.write(tree);
			return (this.type == byte[].class) ? (T) json : this.mapping.<T>codecFor(this.type).read(json);
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

}
