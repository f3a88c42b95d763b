package dev.sluice.autoconfigure;

import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * The properties that the sources, destinations and lookup tables of topics have in
 * common.
 */
interface TopicProperties {

	@Nullable Class<?> type();

	@Nullable String cluster();

	@Nullable String format();

	@Nullable String keyFormat();

	Map<String, String> properties();

	default Class<?> rowType() {
		Class<?> type = type();
		return (type != null) ? type : JsonNode.class;
	}

	default Endpoint endpoint(String name, String prefix, Endpoint.Beans beans) {
		return new Endpoint(name, cluster(), properties(), format(), prefix + ".schema", beans)
			.withKeyFormat(keyFormat(), prefix + ".key-schema");
	}

}
