package dev.sluice.autoconfigure.operations;

import java.time.Duration;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How runs are watched.
 *
 * @param stallTimeout How long a stream may have lag without moving, or be without its
 * brokers, before health is DOWN.
 * @param progressInterval How often a run that has an end logs its progress.
 */
@ConfigurationProperties(prefix = "sluice.operations", ignoreUnknownFields = false)
public record OperationsProperties(@DefaultValue("2m") Duration stallTimeout,
		@DefaultValue("10s") Duration progressInterval) {

	public OperationsProperties {
		requirePositive("stall-timeout", stallTimeout);
		requirePositive("progress-interval", progressInterval);
	}

	private static void requirePositive(String name, Duration value) {
		if (value.isNegative() || value.isZero()) {
			throw new IllegalArgumentException("sluice.operations." + name + " must be longer than zero");
		}
	}

}
