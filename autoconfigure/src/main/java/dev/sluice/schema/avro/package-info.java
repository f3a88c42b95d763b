/**
 * Avro whose schemas are in a Schema Registry.
 */
@NullMarked
package dev.sluice.schema.avro;

import org.jspecify.annotations.NullMarked;
