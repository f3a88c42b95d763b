package dev.sluice.autoconfigure.streams;

import java.time.Duration;

import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
import dev.sluice.flow.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * The properties that streams, their defaults and networks have in common.
 */
interface RunProperties {

	@Nullable Boolean autoStart();

	@Nullable Mode mode();

	@Nullable Integer workers();

	@Nullable Integer maxBadInARow();

	@Nullable BlameProperties blame();

	@Nullable Integer retries();

	@Nullable Duration retryBackOff();

	@Nullable Duration outageTimeout();

	@Nullable Delivery require();

}
