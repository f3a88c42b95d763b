package dev.sluice.client.internal;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;

import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;

/**
 * Passes SASL callbacks to a handler instance.
 */
public abstract class ForwardingSaslHandler extends ForwardingPlugin<AuthenticateCallbackHandler>
		implements AuthenticateCallbackHandler {

	ForwardingSaslHandler() {
	}

	abstract PluginType pluginType();

	@Override
	public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> entries) {
		connect(settings.get(PluginRegistry.SASL_KEY), pluginType());
		configureEach("sasl", (handler) -> handler.configure(new PluginConfigView(settings), mechanism, entries));
	}

	@Override
	public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
		only().handle(callbacks);
	}

	/**
	 * For the handler that gets a login's credentials or token.
	 */
	public static final class Login extends ForwardingSaslHandler {

		@Override
		PluginType pluginType() {
			return PluginType.SASL_LOGIN;
		}

	}

	/**
	 * For the handler that answers the mechanism on each connection.
	 */
	public static final class Client extends ForwardingSaslHandler {

		@Override
		PluginType pluginType() {
			return PluginType.SASL_CLIENT;
		}

	}

}
