/**
 * Reading JSON straight from its bytes. Not a stable API.
 */
@NullMarked
package dev.sluice.serde.internal;

import org.jspecify.annotations.NullMarked;
