/**
 * Runs the streams of {@code sluice.streams}, {@code sluice.template} and beans, or
 * simulates them. Runs the {@code Network} beans of {@code sluice.networks}.
 */
@NullMarked
package dev.sluice.autoconfigure.streams;

import org.jspecify.annotations.NullMarked;
