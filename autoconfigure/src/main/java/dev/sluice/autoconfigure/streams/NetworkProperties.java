package dev.sluice.autoconfigure.streams;

import java.time.Duration;

import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Network;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.NestedConfigurationProperty;

/**
 * How Spring runs one {@link Network} bean. A setting that is left out stays as the bean
 * has it.
 *
 * @param autoStart Whether it starts with the application.
 * @param mode Whether it goes on until the application stops, or drains its source once.
 * @param schedule Cron expression on which it runs to the end of its input, in place of a
 * mode. "-" turns it off.
 * @param workers Number of threads that process its records.
 * @param maxBadInARow Number of failures in a row that are an outage and not bad records.
 * @param blame Exception classes that mean a bad record, an outage or a failed run.
 * @param retries How often a record is tried again when a step throws.
 * @param retryBackOff Wait before the first retry. It doubles for each further one.
 * @param outageTimeout How long a failing step or destination is retried before other
 * records are tried.
 * @param require Weakest delivery guarantee with which a run may start.
 */
public record NetworkProperties(@Nullable Boolean autoStart, @Nullable Mode mode, @Nullable String schedule,
		@Nullable Integer workers, @Nullable Integer maxBadInARow,
		@NestedConfigurationProperty @Nullable BlameProperties blame, @Nullable Integer retries,
		@Nullable Duration retryBackOff, @Nullable Duration outageTimeout,
		@Nullable Delivery require) implements RunProperties {

}
