/**
 * Sluice as its users call it, on its defaults.
 */
@NullMarked
package dev.sluice.benchmarks.tasks;

import org.jspecify.annotations.NullMarked;
