/**
 * What a source, a step or a destination implements to take part in a run. Start with
 * {@link dev.sluice.flow.spi.SourceConnector} and
 * {@link dev.sluice.flow.spi.DestinationConnector}.
 */
@NullMarked
package dev.sluice.flow.spi;

import org.jspecify.annotations.NullMarked;
