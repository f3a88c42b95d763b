package dev.sluice.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;

import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.Plugins;
import dev.sluice.client.internal.Slot;

/**
 * What the four builders share. A builder builds once, and is not thread-safe.
 * <p>
 * A plug-in for a single setting replaces that setting, and the last call wins. One for a
 * list runs after the classes that the list names. The method says who closes it:
 * <ul>
 * <li>{@code withX} hands an instance over. It is configured once, and closed once: with
 * the client, or when building fails.</li>
 * <li>{@code withSharedX} lends an instance. The first client to use it configures it,
 * and none closes it.</li>
 * <li>{@code withXFactory} makes an instance for each client, which closes it.</li>
 * </ul>
 *
 * @param <B> the builder's own type
 * @param <C> the type of the client
 */
public abstract class ClientBuilder<B extends ClientBuilder<B, C>, C extends AutoCloseable> {

	private final Map<String, Object> settings;

	private final Plugins plugins = new Plugins();

	private final List<Function<? super C, ? extends AutoCloseable>> companions = new ArrayList<>();

	private boolean built;

	ClientBuilder(Map<String, ?> settings) {
		this.settings = new LinkedHashMap<>(settings);
	}

	/**
	 * Sets one of Kafka's settings. A class named here replaces an instance given before
	 * for the same single setting.
	 * @param name the setting
	 * @param value its value
	 * @return this builder
	 */
	public B withProperty(String name, Object value) {
		this.settings.put(name, value);
		this.plugins.yieldTo(name);
		return self();
	}

	public B withProperties(Map<String, ?> properties) {
		properties.forEach(this::withProperty);
		return self();
	}

	public B withoutProperty(String name) {
		this.settings.remove(name);
		return self();
	}

	/**
	 * Shows the settings so far, without the plug-ins.
	 * @return a read-only view
	 */
	public Map<String, Object> properties() {
		return Collections.unmodifiableMap(this.settings);
	}

	/**
	 * Gives settings with which another client logs in as this one does, through its very
	 * SASL handlers. That client must close before this one.
	 * @return a copy of the settings so far
	 */
	public Map<String, Object> propertiesWithLogin() {
		Map<String, Object> copy = new LinkedHashMap<>(this.settings);
		this.plugins.install(copy, Slot.SASL_LOGIN, Slot.SASL_CLIENT);
		return copy;
	}

	public B withMetricsReporter(MetricsReporter reporter) {
		return with(Slot.REPORTERS, Plugin.owned(reporter));
	}

	public B withSharedMetricsReporter(MetricsReporter reporter) {
		return with(Slot.REPORTERS, Plugin.shared(reporter));
	}

	public B withMetricsReporterFactory(Supplier<? extends MetricsReporter> factory) {
		return with(Slot.REPORTERS, Plugin.factory(factory));
	}

	/**
	 * Sets the handler that gets a login's credentials, such as an OAuth token.
	 * @param handler stands for {@code sasl.login.callback.handler.class}
	 * @return this builder
	 */
	public B withSaslLoginCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(Slot.SASL_LOGIN, Plugin.owned(handler));
	}

	public B withSharedSaslLoginCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(Slot.SASL_LOGIN, Plugin.shared(handler));
	}

	/**
	 * Sets the handler that answers the SASL mechanism on each connection.
	 * @param handler stands for {@code sasl.client.callback.handler.class}
	 * @return this builder
	 */
	public B withSaslClientCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(Slot.SASL_CLIENT, Plugin.owned(handler));
	}

	public B withSharedSaslClientCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(Slot.SASL_CLIENT, Plugin.shared(handler));
	}

	/**
	 * Adds something that needs the finished client, such as a binding of its metrics.
	 * @param companion gets the client, and returns what to close with it
	 * @return this builder
	 */
	public B withCompanion(Function<? super C, ? extends AutoCloseable> companion) {
		this.companions.add(companion);
		return self();
	}

	final B with(Slot slot, Plugin<?> plugin) {
		checkUnbuilt();
		this.plugins.put(slot, plugin);
		return self();
	}

	/** Builds once, and leaves nothing open when that fails. */
	final <R> R assemble(BiFunction<Map<String, Object>, Plugins, R> assembly, Function<R, C> clientOf) {
		checkUnbuilt();
		this.built = true;
		boolean complete = false;
		try {
			R result = assembly.apply(new LinkedHashMap<>(this.settings), this.plugins);
			accompany(clientOf.apply(result));
			complete = true;
			return result;
		}
		catch (KafkaException ex) {
			throw (ex.getCause() instanceof SharedSerdeException shared) ? shared : ex;
		}
		finally {
			if (!complete) {
				this.plugins.close();
			}
		}
	}

	private void accompany(C client) {
		try {
			this.companions.forEach((companion) -> this.plugins.adopt(companion.apply(client)));
		}
		catch (RuntimeException ex) {
			this.plugins.adopt(client);
			throw ex;
		}
	}

	private void checkUnbuilt() {
		if (this.built) {
			throw new IllegalStateException("This " + getClass().getSimpleName()
					+ " has been used, and its plug-ins belong to that client. Use a new builder for each client.");
		}
	}

	@SuppressWarnings("unchecked") // each of the four subclasses passes its own type
	private B self() {
		return (B) this;
	}

}
