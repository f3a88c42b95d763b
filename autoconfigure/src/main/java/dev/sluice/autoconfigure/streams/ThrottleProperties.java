package dev.sluice.autoconfigure.streams;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The rate at which a stream takes records from its source.
 *
 * @param records Most records that the stream takes in one period.
 * @param period Length of that period. A number without a unit counts seconds.
 */
public record ThrottleProperties(@Nullable Long records,
		@DefaultValue("1s") @DurationUnit(ChronoUnit.SECONDS) Duration period) {

}
