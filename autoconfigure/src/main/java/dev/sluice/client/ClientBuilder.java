package dev.sluice.client;

import java.util.Collections;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.sluice.client.internal.ClientDefinition;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;

/**
 * The base class of the four client builders. A builder builds one client, and is not
 * thread-safe.
 * <p>
 * For a setting that takes one class, a plug-in replaces it, and the last call wins. For
 * a setting that takes a list, a plug-in runs after the classes in the list. The name of
 * the method says who closes the plug-in:
 * <ul>
 * <li>{@code withX} gives an instance to the client. It is configured once, and closed
 * once: with the client, or when building fails.</li>
 * <li>{@code withSharedX} shares an instance between clients. The first client to use it
 * configures it, and none closes it.</li>
 * <li>{@code withXFactory} makes an instance for each client, which closes it.</li>
 * </ul>
 *
 * @param <B> the builder's own type
 * @param <C> the type of the client
 */
public abstract class ClientBuilder<B extends ClientBuilder<B, C>, C extends AutoCloseable>
		extends ClientDefinition<C> {

	ClientBuilder(Map<String, ?> settings) {
		super(settings);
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
		this.plugins.removeInstance(name);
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
	 * Returns the settings so far, without the plug-ins.
	 * @return a read-only view
	 */
	public Map<String, Object> properties() {
		return Collections.unmodifiableMap(this.settings);
	}

	public B withMetricsReporter(MetricsReporter reporter) {
		return with(PluginType.REPORTERS, Plugin.owned(reporter));
	}

	public B withSharedMetricsReporter(MetricsReporter reporter) {
		return with(PluginType.REPORTERS, Plugin.shared(reporter));
	}

	public B withMetricsReporterFactory(Supplier<? extends MetricsReporter> factory) {
		return with(PluginType.REPORTERS, Plugin.factory(factory));
	}

	/**
	 * Sets the handler that gets a login's credentials, such as an OAuth token.
	 * @param handler stands for {@code sasl.login.callback.handler.class}
	 * @return this builder
	 */
	public B withSaslLoginCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(PluginType.SASL_LOGIN, Plugin.owned(handler));
	}

	public B withSharedSaslLoginCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(PluginType.SASL_LOGIN, Plugin.shared(handler));
	}

	/**
	 * Sets the handler that answers the SASL mechanism on each connection.
	 * @param handler stands for {@code sasl.client.callback.handler.class}
	 * @return this builder
	 */
	public B withSaslClientCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(PluginType.SASL_CLIENT, Plugin.owned(handler));
	}

	public B withSharedSaslClientCallbackHandler(AuthenticateCallbackHandler handler) {
		return with(PluginType.SASL_CLIENT, Plugin.shared(handler));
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

	final B with(PluginType pluginType, Plugin<?> plugin) {
		checkNotBuilt();
		this.plugins.put(pluginType, plugin);
		return self();
	}

	@SuppressWarnings("unchecked") // each of the four subclasses passes its own type
	private B self() {
		return (B) this;
	}

}
