/**
 * Runs the streams of {@code sluice.streams}, {@code sluice.template} and beans, or
 * simulates them.
 */
@NullMarked
package dev.sluice.autoconfigure.streams;

import org.jspecify.annotations.NullMarked;
