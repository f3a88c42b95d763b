/**
 * Starts the lookup table beans, and reports their health.
 */
@NullMarked
package dev.sluice.autoconfigure.lookup;

import org.jspecify.annotations.NullMarked;
