/**
 * Formats, JSON serdes, and how a serde learns the id of its cluster.
 */
@NullMarked
package dev.sluice.serde;

import org.jspecify.annotations.NullMarked;
