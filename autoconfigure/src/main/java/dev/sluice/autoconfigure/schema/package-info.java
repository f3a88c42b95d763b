/**
 * The Schema Registry formats and their registry, from properties.
 */
@NullMarked
package dev.sluice.autoconfigure.schema;

import org.jspecify.annotations.NullMarked;
