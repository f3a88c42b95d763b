package dev.sluice.schema.json;

import dev.sluice.schema.internal.SerdeSettings;

/**
 * Refuses the settings of Confluent's JSON Schema serializer that would change its bytes
 * or its generated schema, and that ours does not follow.
 */
public final class JsonSchemaSettings {

	private static final String USE_A_MAPPER = "Create the serializer with JsonSchemaFormat, and give it a mapper that does this";

	private JsonSchemaSettings() {
	}

	public static void refuseUnsupportedForWriting(SerdeSettings settings) {
		String giveASchema = "Give the schema in json." + settings.part() + ".schema";
		settings.refuse("json.write.dates.iso8601", USE_A_MAPPER, "true");
		settings.refuse("json.indent.output", USE_A_MAPPER, "false");
		settings.refuse("json.default.property.inclusion", USE_A_MAPPER, "ALWAYS");
		settings.refuse("json.envelope.detection", giveASchema, "false");
		settings.refuse("json.schema.spec.version", giveASchema, "draft_7");
		settings.refuse("json.oneof.for.nullables", giveASchema, "true");
		settings.refuse("json.fail.unknown.properties", giveASchema, "true");
		settings.refuse("json.schema.scan.packages", giveASchema);
	}

}
