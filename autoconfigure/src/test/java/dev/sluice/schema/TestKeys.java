package dev.sluice.schema;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A self-signed certificate for 127.0.0.1, made once.
 */
public final class TestKeys {

	public static final String PASSWORD = "changeit";

	public static final Path STORE = create();

	private TestKeys() {
	}

	private static Path create() {
		try {
			Path store = Files.createTempDirectory(Path.of("target"), "keys").resolve("registry.p12").toAbsolutePath();
			new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-genkeypair",
					"-keyalg", "EC", "-dname", "CN=registry", "-ext", "SAN=ip:127.0.0.1", "-storepass", PASSWORD,
					"-keystore", store.toString())
				.start()
				.waitFor();
			return store;
		}
		catch (IOException | InterruptedException ex) {
			throw new IllegalStateException(ex);
		}
	}

	public static SSLContext serverContext() throws Exception {
		KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
		keys.init(KeyStore.getInstance(STORE.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
		SSLContext context = SSLContext.getInstance("TLS");
		context.init(keys.getKeyManagers(), null, null);
		return context;
	}

}
