package dev.sluice.schema;

import java.util.function.Function;
import java.util.function.Supplier;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a serde's reader or writer, and replaces it whenever the serde is given to
 * another Kafka client, so that no cached subject of the earlier cluster is used. The
 * settings and the cluster id resolver may arrive in either order.
 *
 * @param <W> the reader or writer
 */
final class PerClientState<W> {

	private final boolean createdByFormat;

	private @Nullable Factory<W> factory;

	private @Nullable ClusterIdResolver resolver;

	private boolean key;

	private volatile @Nullable W current;

	PerClientState(@Nullable Factory<W> factory) {
		this.createdByFormat = factory != null;
		this.factory = factory;
		this.key = factory != null && factory.keys();
		renew();
	}

	synchronized void configure(boolean key, Supplier<Factory<W>> fromSettings) {
		if (!this.createdByFormat) {
			this.factory = fromSettings.get();
		}
		this.key = key;
		renew();
	}

	synchronized void setResolver(ClusterIdResolver resolver) {
		this.resolver = resolver;
		renew();
	}

	W get() {
		W worker = this.current;
		if (worker == null) {
			throw new ConfigException(
					"This serde has no registry. Create it with its format, such as JsonSchemaFormat, "
							+ "or call configure with schema.registry.url");
		}
		return worker;
	}

	private void renew() {
		if (this.factory != null) {
			this.current = this.factory.create()
				.apply(new SubjectResolver(this.factory.registry(), this.factory.naming(), this.key, this.resolver));
		}
	}

	record Factory<W>(RegistryClient registry, SubjectResolver.Naming naming, boolean keys,
			Function<SubjectResolver, W> create) {

	}

}
