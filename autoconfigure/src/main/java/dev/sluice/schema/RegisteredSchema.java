package dev.sluice.schema;

import java.util.UUID;

import org.jspecify.annotations.Nullable;

/**
 * A schema that the registry holds.
 *
 * @param id its id, or -1 where it was asked for by GUID
 * @param guid its GUID, if the registry gave one
 * @param type the registry's name for its language
 * @param text the schema
 */
record RegisteredSchema(int id, @Nullable UUID guid, String type, SchemaText text) {

	static final String JSON = "JSON";

	boolean isJson() {
		return JSON.equals(this.type);
	}

}
