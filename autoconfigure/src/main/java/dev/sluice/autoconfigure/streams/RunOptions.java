package dev.sluice.autoconfigure.streams;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import org.jspecify.annotations.Nullable;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.util.StringUtils;

/**
 * When and how one stream or network runs: its own properties, over the defaults.
 *
 * @param prefix the prefix of its own properties
 * @param own its own properties
 * @param schedule its cron expression, if it has one
 * @param defaults {@code sluice.stream-defaults}, which only streams have
 */
record RunOptions(String prefix, RunProperties own, @Nullable String schedule, @Nullable RunProperties defaults) {

	private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);

	/** Returns the prefix of an entry, with brackets around a name that needs them. */
	static String prefix(String map, String name) {
		return map + (name.matches("[a-zA-Z0-9][a-zA-Z0-9-]*") ? "." + name : "[" + name + "]");
	}

	/**
	 * A schedule that is turned off leaves nothing to start, unless a mode replaces it.
	 */
	boolean autoStart() {
		boolean turnedOff = Scheduled.CRON_DISABLED.equals(this.schedule) && this.own.mode() == null;
		return !turnedOff && !Boolean.FALSE.equals(value(RunProperties::autoStart));
	}

	/** Tells whether each run ends at the end of its input. */
	boolean bounded() {
		return (StringUtils.hasText(this.schedule) && this.own.mode() == null)
				|| value(RunProperties::mode) == Mode.ONCE;
	}

	/** Returns the checked cron expression, or {@code null} without a schedule. */
	@Nullable String cron() {
		if (!StringUtils.hasText(this.schedule) || Scheduled.CRON_DISABLED.equals(this.schedule)) {
			return null;
		}
		if (this.own.mode() != null) {
			throw new SluiceConfigurationException(this.prefix + " has both a mode and a schedule.",
					"Remove one of them, or set the schedule to \"-\".");
		}
		OptionalProperty.apply(this.prefix + ".schedule", this.schedule, (cron) -> {
			if (CronExpression.parse(cron).next(ZonedDateTime.now(ZoneId.systemDefault())) == null) {
				throw new IllegalArgumentException("that time never comes");
			}
		});
		return this.schedule;
	}

	/** Applies the properties that are set, and leaves the rest as the network has it. */
	Network applyTo(Network network) {
		Network result = with(network, "workers", RunProperties::workers, Network::workers);
		result = with(result, "outage-timeout", RunProperties::outageTimeout, Network::outageTimeout);
		result = with(result, "require", RunProperties::require, Network::require);
		result = withPolicy(result, "max-bad-in-a-row", RunProperties::maxBadInARow, ErrorPolicy::maxBadInARow);
		result = withPolicy(result, "blame", RunProperties::blame, (policy, blame) -> policy.blame(blame.toFunction()));
		result = withPolicy(result, "retries", RunProperties::retries, (policy, retries) -> policy.retry(retries,
				policy.backOff().isZero() ? FIRST_BACK_OFF : policy.backOff()));
		return withPolicy(result, "retry-back-off", RunProperties::retryBackOff,
				(policy, backOff) -> policy.retry(policy.retries(), backOff));
	}

	private <V> Network withPolicy(Network network, String key, Function<RunProperties, @Nullable V> property,
			BiFunction<ErrorPolicy, V, ErrorPolicy> setter) {
		return with(network, key, property, (current, value) -> {
			// The network applies the change only when it runs, which is too late for a
			// check.
			Objects.requireNonNull(setter.apply(ErrorPolicy.fail(), value));
			return current.adjustErrorPolicy((policy) -> setter.apply(policy, value));
		});
	}

	private <V> Network with(Network network, String key, Function<RunProperties, @Nullable V> property,
			BiFunction<Network, V, Network> setter) {
		String owner = (property.apply(this.own) != null) ? this.prefix : "sluice.stream-defaults";
		return OptionalProperty.map(owner + "." + key, value(property), (value) -> setter.apply(network, value))
			.orElse(network);
	}

	<V> @Nullable V value(Function<RunProperties, @Nullable V> property) {
		V own = property.apply(this.own);
		return (own != null || this.defaults == null) ? own : property.apply(this.defaults);
	}

}
