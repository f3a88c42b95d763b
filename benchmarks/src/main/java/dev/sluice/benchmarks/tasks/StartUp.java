package dev.sluice.benchmarks.tasks;

import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.ContenderJvm;
import dev.sluice.benchmarks.harness.Options;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.Assert;

/**
 * An application that starts and ends at once, in a new JVM. It has Boot's Kafka starter,
 * with Sluice's or without, and nothing else.
 */
public final class StartUp {

	private StartUp() {
	}

	public static Task of(boolean withSluice, String... properties) {
		return (trial) -> {
			String starter = Files.readString(Options.TARGET.resolve("../../starter/target/classpath"));
			String classPath = Arrays.stream(starter.split(File.pathSeparator))
				.filter((entry) -> withSluice || !entry.contains("autoconfigure" + File.separator + "target"))
				.collect(Collectors.joining(File.pathSeparator));
			List<String> command = new ArrayList<>(List.of(ContenderJvm.JAVA, "-cp",
					Options.TARGET.resolve("classes") + File.pathSeparator + classPath, Empty.class.getName()));
			command.addAll(List.of(properties));
			trial.startClock();
			Process application = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD)
				.redirectError(ProcessBuilder.Redirect.INHERIT)
				.start();
			Assert.state(application.waitFor() == 0, "The application did not start");
		};
	}

	@Configuration(proxyBeanMethods = false)
	@EnableAutoConfiguration
	public static class Empty {

		public static void main(String[] args) {
			SpringApplication.run(Empty.class, args).close();
		}

	}

}
