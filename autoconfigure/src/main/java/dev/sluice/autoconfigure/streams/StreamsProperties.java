package dev.sluice.autoconfigure.streams;

import java.time.Duration;
import java.util.Map;

import dev.sluice.autoconfigure.streams.StreamProperties.KeySource;
import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The streams and networks that start with the application.
 *
 * @param streams Streams, by name. An entry without topics and processors holds the
 * settings of the template's or bean's stream of that name.
 * @param streamDefaults Settings of each stream that does not have its own.
 * @param networks Network beans that Spring runs, by bean name.
 * @param template Location of a template with further streams, such as
 * file:template.yaml.
 * @param simulate Folder of simulations. When set, the application runs them without a
 * broker, prints a report and exits with 0 or 1.
 */
@ConfigurationProperties("sluice")
public record StreamsProperties(@DefaultValue Map<String, StreamProperties> streams,
		@DefaultValue Defaults streamDefaults, @DefaultValue Map<String, NetworkProperties> networks,
		@Nullable String template, @Nullable String simulate) {

	/**
	 * Settings of each stream that does not have its own.
	 *
	 * @param autoStart Whether streams start with the application.
	 * @param mode Whether streams go on until the application stops, or drain their topic
	 * once.
	 * @param workers Number of threads that process a stream's records.
	 * @param transactional Whether streams write in transactions, exactly once.
	 * @param onError What becomes of a record that cannot be processed.
	 * @param maxBadInARow Number of failures in a row that are an outage and not bad
	 * records.
	 * @param blame Exception classes that mean a bad record, an outage or a failed run.
	 * @param retries How often a record is tried again when a step throws.
	 * @param retryBackOff Wait before the first retry. It doubles for each further one.
	 * @param outageTimeout How long a failing step or destination is retried before other
	 * records are tried.
	 * @param require Weakest delivery guarantee with which a run may start.
	 * @param key Key of the records that are written.
	 */
	public record Defaults(@Nullable Boolean autoStart, @Nullable Mode mode, @Nullable Integer workers,
			@Nullable Boolean transactional, ErrorPolicy.@Nullable Action onError, @Nullable Integer maxBadInARow,
			@NestedConfigurationProperty @Nullable BlameProperties blame, @Nullable Integer retries,
			@Nullable Duration retryBackOff, @Nullable Duration outageTimeout, @Nullable Delivery require,
			@Nullable KeySource key) implements RunProperties {
	}

}
