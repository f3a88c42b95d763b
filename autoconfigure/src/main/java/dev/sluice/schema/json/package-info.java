/**
 * Generates JSON Schemas and validates rows against them, for
 * {@code dev.sluice.schema.JsonSchemaFormat}. It is not API.
 */
@NullMarked
package dev.sluice.schema.json;

import org.jspecify.annotations.NullMarked;
