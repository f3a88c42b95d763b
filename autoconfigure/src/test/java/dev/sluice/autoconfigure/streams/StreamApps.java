package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.FileSystemResource;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.jdbc.OutboxAutoConfiguration;
import dev.sluice.autoconfigure.jdbc.SluiceJdbcAutoConfiguration;
import dev.sluice.autoconfigure.schema.SchemaAutoConfiguration;
import dev.sluice.testing.TestCluster;

/**
 * Applications whose settings come from a real application.yml.
 */
final class StreamApps {

	private StreamApps() {
	}

	/** An application whose streams do not start. */
	static ApplicationContextRunner idle(Path folder, String yaml) {
		return with(folder, yaml).withPropertyValues("sluice.stream-defaults.auto-start=false");
	}

	static ApplicationContextRunner onBroker(Path folder, String yaml) {
		return with(folder, yaml)
			.withPropertyValues("spring.kafka.bootstrap-servers=" + TestCluster.shared().bootstrapServers());
	}

	static ApplicationContextRunner with(Path folder, String yaml) {
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, SchemaAutoConfiguration.class,
					StreamsAutoConfiguration.class, SluiceJdbcAutoConfiguration.class, OutboxAutoConfiguration.class))
			.withInitializer((context) -> {
				try {
					Path file = Files.writeString(Files.createTempFile(folder, "application", ".yml"), yaml);
					new YamlPropertySourceLoader().load("application", new FileSystemResource(file))
						.forEach(context.getEnvironment().getPropertySources()::addLast);
				}
				catch (IOException ex) {
					throw new UncheckedIOException(ex);
				}
			});
	}

}
