/**
 * The interfaces between the registry client and a schema language, and helpers that both
 * use. It is not API.
 */
@NullMarked
package dev.sluice.schema.internal;

import org.jspecify.annotations.NullMarked;
