package dev.sluice.autoconfigure;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Stops start-up on a Spring Boot that is too old, before a missing class does. It uses
 * only what older versions of Boot have too.
 */
class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

	@Override
	public void initialize(ConfigurableApplicationContext context) {
		check(SpringBootVersion.getVersion());
	}

	static void check(@Nullable String version) {
		if (version != null && version.matches("[1-3]\\..*")) {
			throw new SluiceConfigurationException(
					"Sluice needs Spring Boot 4.0, 4.1 or 4.2, but this application runs on Spring Boot " + version
							+ ".",
					"Upgrade Spring Boot.");
		}
	}

}
