package dev.sluice.schema;

import java.util.function.Function;
import java.util.function.Supplier;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a serde's reader or writer, and starts a new one whenever a client takes the
 * serde over, so that no subject of an earlier client's cluster is used again. Settings
 * and resolver may arrive in either order.
 *
 * @param <W> the reader or writer
 */
final class PerClient<W> {

	private final boolean madeInCode;

	private @Nullable Factory<W> factory;

	private @Nullable ClusterIdResolver resolver;

	private boolean key;

	private volatile @Nullable W current;

	PerClient(@Nullable Factory<W> factory) {
		this.madeInCode = factory != null;
		this.factory = factory;
		this.key = factory != null && factory.keys();
		renew();
	}

	synchronized void configure(boolean key, Supplier<Factory<W>> fromSettings) {
		if (!this.madeInCode) {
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
			throw new ConfigException("This JSON Schema serde has no registry. Make it with JsonSchemaFormat, "
					+ "or call configure with schema.registry.url");
		}
		return worker;
	}

	private void renew() {
		if (this.factory != null) {
			this.current = this.factory.create()
				.apply(new Subjects(this.factory.registry(), this.factory.naming(), this.key, this.resolver));
		}
	}

	record Factory<W>(RegistryClient registry, Subjects.Naming naming, boolean keys, Function<Subjects, W> create) {

	}

}
