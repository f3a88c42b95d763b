package dev.sluice.schema;

import java.util.UUID;

import org.jspecify.annotations.Nullable;

/**
 * A schema that the registry holds.
 *
 * @param id its id, or -1 if it was fetched by GUID
 * @param version its version in the subject, or -1 if the registry returned none
 * @param guid its GUID, if the registry returned one
 * @param schema the schema
 * @param rules its data contract rules
 */
record RegisteredSchema(int id, int version, @Nullable UUID guid, SchemaText schema, ContractRules rules) {

}
