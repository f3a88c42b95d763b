package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * A broker refused the client's credentials, or the TLS handshake failed.
 */
public class LoginRefusedException extends SluiceException {

	public LoginRefusedException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
