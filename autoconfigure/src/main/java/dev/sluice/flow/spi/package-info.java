/**
 * What the engine asks of a source or a destination. Not a stable API.
 */
@NullMarked
package dev.sluice.flow.spi;

import org.jspecify.annotations.NullMarked;
