/**
 * The records that the benchmarks move.
 */
@NullMarked
package dev.sluice.benchmarks.orders;

import org.jspecify.annotations.NullMarked;
