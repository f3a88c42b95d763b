package dev.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

import org.springframework.util.FileSystemUtils;

/**
 * One Kafka node in a JVM of its own, which can be killed and started again.
 */
public final class BrokerProcess implements AutoCloseable {

	private final String classPath;

	private final List<String> jvmOptions;

	private final Path home;

	private Process process;

	private volatile boolean killed;

	BrokerProcess(String classPath, List<String> jvmOptions, String clusterId, Map<String, String> settings) {
		this.classPath = classPath;
		this.jvmOptions = jvmOptions;
		try {
			Path memory = Path.of("/dev/shm");
			boolean roomy = Files.isWritable(memory) && memory.toFile().getUsableSpace() > (8L << 30);
			this.home = roomy ? Files.createTempDirectory(memory, "sluice-broker")
					: Files.createTempDirectory("sluice-broker");
			Properties properties = new Properties();
			properties.putAll(settings);
			properties.put("log.dirs", this.home.resolve("data").toString());
			try (Writer out = Files.newBufferedWriter(settingsFile())) {
				properties.store(out, null);
			}
			Files.writeString(this.home.resolve("logback.xml"), """
					<configuration>
					<appender name="out" class="ch.qos.logback.core.ConsoleAppender">
					<encoder><pattern>%d %level %msg%n</pattern></encoder></appender>
					<root level="WARN"><appender-ref ref="out"/></root>
					</configuration>""");
			if (launch("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", settingsFile().toString()).onExit()
				.join()
				.exitValue() != 0) {
				throw new IllegalStateException("The broker's storage could not be formatted:\n" + output());
			}
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		start();
	}

	/** Starts the node on the data that it has, and does not wait for it. */
	public void start() {
		this.killed = false;
		this.process = launch("kafka.Kafka", settingsFile().toString());
	}

	/** Ends the node with SIGKILL. */
	public void kill() {
		this.killed = true;
		this.process.destroyForcibly().onExit().join();
	}

	void checkAlive() {
		if (!this.killed && !this.process.isAlive()) {
			throw new IllegalStateException("The broker has ended:\n" + output());
		}
	}

	private Process launch(String main, String... args) {
		List<String> options = new ArrayList<>(this.jvmOptions);
		options.add("-Dlogback.configurationFile=" + this.home.resolve("logback.xml"));
		return ChildJvm.start(this.classPath, options, this.home.resolve("output.log"), main, args);
	}

	private Path settingsFile() {
		return this.home.resolve("server.properties");
	}

	private String output() {
		try {
			return Files.readString(this.home.resolve("output.log"));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	@Override
	public void close() {
		kill();
		FileSystemUtils.deleteRecursively(this.home.toFile());
	}

}
