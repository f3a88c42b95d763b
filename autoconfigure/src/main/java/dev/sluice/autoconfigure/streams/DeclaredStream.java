package dev.sluice.autoconfigure.streams;

import java.util.Objects;

import dev.sluice.autoconfigure.streams.StreamsProperties.Defaults;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.json.JsonStream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled stream with its settings.
 *
 * @param stream what it does
 * @param own its own settings
 * @param defaults those of all streams
 */
record DeclaredStream(JsonStream stream, StreamProperties own, Defaults defaults) {

	String name() {
		return this.stream.name();
	}

	RunOptions options() {
		return new RunOptions(RunOptions.prefix("sluice.streams", name()), this.own, this.own.schedule(),
				this.defaults);
	}

	/** Returns the full name of one of its properties. */
	String property(String key) {
		return options().prefix() + "." + key;
	}

	@Nullable Boolean transactional() {
		return (this.own.transactional() != null) ? this.own.transactional() : this.defaults.transactional();
	}

	ErrorPolicy.@Nullable Action onError() {
		return (this.own.onError() != null) ? this.own.onError() : this.defaults.onError();
	}

	@Nullable Integer workers() {
		return options().value(RunProperties::workers);
	}

	boolean readsTheTopicOf(DeclaredStream other) {
		return !name().equals(other.name()) && this.stream.inputTopic().equals(other.stream.inputTopic())
				&& Objects.equals(this.own.inputCluster(), other.own.inputCluster());
	}

}
