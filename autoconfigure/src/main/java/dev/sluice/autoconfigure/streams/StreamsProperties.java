package dev.sluice.autoconfigure.streams;

import java.util.Map;

import dev.sluice.autoconfigure.streams.StreamProperties.KeySource;
import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
import dev.sluice.flow.ErrorPolicy;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Sluice's streams between topics.
 *
 * @param streams Streams, by name. An entry without topics and processors holds the
 * settings of the template's or bean's stream of that name.
 * @param streamDefaults Settings of each stream that does not have its own.
 * @param template Location of a template with further streams, such as
 * file:template.yaml.
 * @param simulate Folder of simulations. When set, the application runs them without a
 * broker, prints a report and exits with 0 or 1.
 */
@ConfigurationProperties("sluice")
public record StreamsProperties(@DefaultValue Map<String, StreamProperties> streams,
		@DefaultValue Defaults streamDefaults, @Nullable String template, @Nullable String simulate) {

	/**
	 * Settings of each stream that does not have its own.
	 *
	 * @param autoStart Whether streams start with the application.
	 * @param mode Whether streams go on until the application stops, or drain their topic
	 * once.
	 * @param workers Number of threads that process a stream's records.
	 * @param transactional Whether streams write in transactions, exactly once.
	 * @param onError What becomes of a record that cannot be processed.
	 * @param key Key of the records that are written.
	 */
	public record Defaults(@DefaultValue("true") boolean autoStart, @DefaultValue("continuous") Mode mode,
			@Nullable Integer workers, boolean transactional, @DefaultValue("fail") ErrorPolicy.Action onError,
			@DefaultValue("input") KeySource key) {
	}

}
