/**
 * The direct codec, which reads and writes JSON without a mapper. Not a stable API.
 */
@NullMarked
package dev.sluice.serde.internal;

import org.jspecify.annotations.NullMarked;
