/**
 * Protobuf whose schemas are in a Schema Registry.
 */
@NullMarked
package dev.sluice.schema.protobuf;

import org.jspecify.annotations.NullMarked;
