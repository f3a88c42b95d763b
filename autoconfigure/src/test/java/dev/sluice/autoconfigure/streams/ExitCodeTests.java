package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.boot.ExitCodeEvent;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs an application that has nothing but a stream, in a JVM of its own.
 */
@Execution(ExecutionMode.CONCURRENT)
class ExitCodeTests {

	@TempDir
	Path folder;

	private Process process;

	@AfterEach
	void endTheApplication() {
		this.process.destroyForcibly();
	}

	@Test
	void modeOnceDrainsAndExitsWithZeroOrWithOneOnABadRecord() throws Exception {
		TestCluster cluster = TestCluster.shared();
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		cluster.write(in, List.of("1", "2"));
		start(cluster.bootstrapServers(), in, out, "--sluice.streams.copy.mode=once");
		assertThat(exitCode()).as(output()).isZero();
		cluster.write(in, List.of("3", "{"));
		start(cluster.bootstrapServers(), in, out, "--sluice.streams.copy.mode=once");
		assertThat(exitCode()).isOne();
		assertThat(output()).contains("offset 3", "cut off");
		assertThat(cluster.values(out)).containsExactly("1", "2", "3");
	}

	@Test
	void aStreamKeepsTheApplicationAliveUntilItFailsAndThenItExitsWithOne() throws Exception {
		TestCluster cluster = TestCluster.shared();
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		start(cluster.bootstrapServers(), in, out, "--spring.main.banner-mode=off");
		eventually().until(() -> output().contains("main has returned"));
		cluster.write(in, List.of("1", "{"));
		assertThat(exitCode()).as(output()).isOne();
		assertThat(output()).contains("real work", "closed with exit code 1");
		assertThat(cluster.values(out)).containsExactly("1");
	}

	@Test
	void simulationsNeedNoBrokerAndExitWithZeroOrOne() throws Exception {
		Path cases = Files.createDirectories(this.folder.resolve("simulations/copy"));
		String nobody = "127.0.0.1:" + ChildJvm.freePort();
		Files.writeString(cases.resolve("good"), "[Input]\n1\n[Expected]\n1");
		start(nobody, "in", "out", "--sluice.simulate=" + cases.getParent());
		assertThat(exitCode()).as(output()).isZero();
		Files.writeString(cases.resolve("bad"), "[Input]\n1\n[Expected]\n2");
		start(nobody, "in", "out", "--sluice.simulate=" + cases.getParent());
		assertThat(exitCode()).isOne();
		assertThat(output())
			.contains("1 passed, 0 failed", "$: expected 2 but was 1", "1 passed, 1 failed", "closed with exit code 1")
			.doesNotContain("Exception", "main has returned", "real work");
	}

	@Test
	void theProcessorPropertiesOfTheWorkingDirectoryApplyOnlyWithATemplate() throws Exception {
		TestCluster cluster = TestCluster.shared();
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		cluster.write(in, List.of("1"));
		Files.writeString(this.folder.resolve("processor.properties"), "group.id=" + in + "-file");
		Files.writeString(this.folder.resolve("template.yaml"),
				"streams: [{input_topic: %s, output_topic: %s, processors: [{generator: copy_input}]}]".formatted(out,
						cluster.topic(1)));

		start(cluster.bootstrapServers(), in, out, "--sluice.stream-defaults.mode=once");
		assertThat(exitCode()).as(output()).isZero();
		assertThat(cluster.lag(in + "-copy", in)).isZero();
		assertThat(cluster.committed(in + "-file")).isEmpty();

		start(cluster.bootstrapServers(), in, out, "--sluice.stream-defaults.mode=once",
				"--sluice.streams.copy.auto-start=false",
				"--sluice.template=file:" + this.folder.resolve("template.yaml"));
		assertThat(exitCode()).as(output()).isZero();
		assertThat(cluster.lag(in + "-file", out)).isZero();
	}

	private void start(String brokers, String in, String out, String... more) {
		Stream<String> settings = Stream.of("--spring.kafka.bootstrap-servers=" + brokers,
				"--spring.application.name=" + in, "--sluice.streams.copy.input-topic=" + in,
				"--sluice.streams.copy.output-topic=" + out);
		this.process = ChildJvm.start(ChildJvm.ownClassPath(),
				Stream.concat(ChildJvm.LIGHT.stream(), Stream.of("-Duser.dir=" + this.folder)).toList(),
				this.folder.resolve("output"), App.class.getName(),
				Stream.concat(settings, Stream.of(more)).toArray(String[]::new));
	}

	private int exitCode() throws InterruptedException, IOException {
		assertThat(this.process.waitFor(Waits.PATIENCE.toSeconds(), TimeUnit.SECONDS)).as(output()).isTrue();
		return this.process.exitValue();
	}

	private String output() throws IOException {
		return Files.readString(this.folder.resolve("output"));
	}

	@ImportAutoConfiguration({ SluiceAutoConfiguration.class, StreamsAutoConfiguration.class })
	static class App {

		public static void main(String[] args) {
			SpringApplication.run(App.class, args);
			System.out.println("main has returned");
		}

		@EventListener({ ContextRefreshedEvent.class, ApplicationStartedEvent.class, ApplicationReadyEvent.class })
		void started() {
			System.out.println("real work");
		}

		@EventListener
		void exits(ExitCodeEvent event) {
			System.out.println("closed with exit code " + event.getExitCode());
		}

	}

}
