/**
 * The {@code json-schema} format and its registry, from properties.
 */
@NullMarked
package dev.sluice.autoconfigure.schema;

import org.jspecify.annotations.NullMarked;
