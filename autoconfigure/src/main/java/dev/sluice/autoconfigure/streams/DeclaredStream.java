package dev.sluice.autoconfigure.streams;

import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.streams.StreamProperties.KeySource;
import dev.sluice.autoconfigure.streams.StreamsProperties.Defaults;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.json.JsonStream;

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

	/** Describes a mistake. In the action, {@code %s} stands for the property. */
	SluiceConfigurationException mistake(String problem, String action, String key) {
		return new SluiceConfigurationException("Stream '" + name() + "' " + problem + ".",
				action.replace("%s", property(key)));
	}

	/**
	 * Tells whether records must pass the chain, which without processors only checks
	 * them.
	 */
	boolean usesChain() {
		return !this.own.processors().isEmpty() || takesKeyFromOrigin(this.own, this.defaults)
				|| (this.own.source() == null && this.own.destination() == null);
	}

	static boolean takesKeyFromOrigin(StreamProperties own, Defaults defaults) {
		return ((own.key() != null) ? own.key() : defaults.key()) == KeySource.ORIGIN;
	}

	ErrorPolicy.@Nullable Action onError() {
		return (this.own.onError() != null) ? this.own.onError() : this.defaults.onError();
	}

	@Nullable Integer workers() {
		return options().value(RunProperties::workers);
	}

	boolean readsTheTopicOf(DeclaredStream other) {
		return this.own.source() == null && other.own.source() == null && !name().equals(other.name())
				&& this.stream.inputTopic().equals(other.stream.inputTopic())
				&& Objects.equals(this.own.inputCluster(), other.own.inputCluster());
	}

}
