package dev.sluice.autoconfigure.streams;

import java.util.Objects;

import dev.sluice.autoconfigure.streams.StreamProperties.Mode;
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

	/** Gives the full name of one of its properties. */
	String property(String key) {
		return "sluice.streams" + (name().matches("[a-z0-9][a-z0-9-]*") ? "." + name() : "[" + name() + "]") + "."
				+ key;
	}

	boolean autoStart() {
		return Objects.requireNonNullElse(this.own.autoStart(), this.defaults.autoStart());
	}

	boolean once() {
		return Objects.requireNonNullElse(this.own.mode(), this.defaults.mode()) == Mode.ONCE;
	}

	boolean transactional() {
		return Objects.requireNonNullElse(this.own.transactional(), this.defaults.transactional());
	}

	ErrorPolicy.Action onError() {
		return Objects.requireNonNullElse(this.own.onError(), this.defaults.onError());
	}

	@Nullable Integer workers() {
		return (this.own.workers() != null) ? this.own.workers() : this.defaults.workers();
	}

	boolean readsTheTopicOf(DeclaredStream other) {
		return !name().equals(other.name()) && this.stream.inputTopic().equals(other.stream.inputTopic())
				&& Objects.equals(this.own.inputCluster(), other.own.inputCluster());
	}

}
