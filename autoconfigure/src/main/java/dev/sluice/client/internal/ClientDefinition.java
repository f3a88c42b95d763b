package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

import dev.sluice.client.SharedSerdeException;
import org.apache.kafka.common.KafkaException;

/**
 * The settings and plug-ins of one client that has not been built yet. This is the part
 * of a client builder that Sluice's own packages use and applications do not see.
 *
 * @param <C> the type of the client
 */
public abstract class ClientDefinition<C extends AutoCloseable> {

	protected final Map<String, Object> settings;

	protected final PluginRegistry plugins = new PluginRegistry();

	protected final List<Function<? super C, ? extends AutoCloseable>> companions = new ArrayList<>();

	private boolean built;

	protected ClientDefinition(Map<String, ?> settings) {
		this.settings = new LinkedHashMap<>(settings);
	}

	/** Builds the client once. If that fails, the plug-ins are closed. */
	protected final <R> R create(BiFunction<Map<String, Object>, PluginRegistry, R> factory, Function<R, C> clientOf) {
		checkNotBuilt();
		this.built = true;
		boolean complete = false;
		try {
			R result = factory.apply(new LinkedHashMap<>(this.settings), this.plugins);
			addCompanions(clientOf.apply(result));
			complete = true;
			return result;
		}
		catch (KafkaException ex) {
			throw (ex.getCause() instanceof SharedSerdeException shared) ? shared
					: SecretSettings.withoutSecrets(ex, this.settings);
		}
		finally {
			if (!complete) {
				this.plugins.close();
			}
		}
	}

	private void addCompanions(C client) {
		try {
			this.companions.forEach((companion) -> this.plugins.adopt(companion.apply(client)));
		}
		catch (RuntimeException ex) {
			this.plugins.adopt(client);
			throw ex;
		}
	}

	protected final void checkNotBuilt() {
		if (this.built) {
			throw new IllegalStateException("This " + getClass().getSimpleName()
					+ " has been used, and its plug-ins belong to that client. Use a new builder for each client.");
		}
	}

}
