package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Selects which of the application's settings and beans one source, destination or client
 * gets. Start with {@link #named}.
 *
 * @param name its name in messages, logs and metrics
 * @param cluster a name under {@code sluice.clusters}, or {@code null} for
 * {@code spring.kafka.*}
 * @param properties Kafka's own settings, which override the cluster's
 * @param format the name of a {@link FormatFactory} or {@code json}, or {@code null} to
 * let the type choose
 * @param formatOptions the property under which the format's options are
 * @param beans the beans that it names
 * @param keyFormat the format of a source's or destination's keys, or {@code null} if
 * they keep their bytes
 */
public record Endpoint(String name, @Nullable String cluster, Map<String, ?> properties, @Nullable String format,
		String formatOptions, Beans beans, @Nullable KeyFormat keyFormat) {

	public Endpoint(String name, @Nullable String cluster, Map<String, ?> properties, @Nullable String format,
			String formatOptions, Beans beans) {
		this(name, cluster, properties, format, formatOptions, beans, null);
	}

	public static Endpoint named(String name) {
		return new Endpoint(name, null, Map.of(), null, "sluice.schema", new Beans(null, null, null, null, null));
	}

	public Endpoint withCluster(@Nullable String cluster) {
		return new Endpoint(this.name, cluster, this.properties, this.format, this.formatOptions, this.beans,
				this.keyFormat);
	}

	public Endpoint withProperties(Map<String, ?> properties) {
		return new Endpoint(this.name, this.cluster, properties, this.format, this.formatOptions, this.beans,
				this.keyFormat);
	}

	public Endpoint withFormat(@Nullable String format, String formatOptions) {
		return new Endpoint(this.name, this.cluster, this.properties, format, formatOptions, this.beans,
				this.keyFormat);
	}

	public Endpoint withKeyFormat(@Nullable String format, String formatOptions) {
		return new Endpoint(this.name, this.cluster, this.properties, this.format, this.formatOptions, this.beans,
				(format != null) ? new KeyFormat(format, formatOptions) : null);
	}

	// This appears in messages, so it leaves out the properties, which may hold secrets.
	@Override
	public String toString() {
		return "'" + this.name + "'";
	}

	/**
	 * The format of keys.
	 *
	 * @param name the name of a {@link FormatFactory}
	 * @param options the property under which its options are
	 */
	public record KeyFormat(String name, String options) {
	}

	/**
	 * Names of beans. Where one is {@code null}, the beans that match by type are used.
	 *
	 * @param keySerde the keys' serializer or deserializer
	 * @param valueSerde the values' serializer or deserializer
	 * @param interceptors the only interceptors to run, in this order
	 * @param partitioner the partitioner
	 * @param reporters the only metrics reporters
	 */
	public record Beans(@Nullable String keySerde, @Nullable String valueSerde, @Nullable List<String> interceptors,
			@Nullable String partitioner, @Nullable List<String> reporters) {
	}

}
