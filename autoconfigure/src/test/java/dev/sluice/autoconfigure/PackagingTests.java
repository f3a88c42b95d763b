package dev.sluice.autoconfigure;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import javax.tools.ToolProvider;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.SpringApplicationAotProcessor;
import org.springframework.core.io.ClassPathResource;

import dev.sluice.autoconfigure.sample.CopyApplication;
import dev.sluice.autoconfigure.streams.StreamProperties;
import dev.sluice.client.internal.ForwardingExceptionHandlers;
import dev.sluice.client.internal.ForwardingMetricsReporter;
import dev.sluice.client.internal.PluginType;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs a whole application in a JVM of its own, with none of the optional libraries.
 */
@Execution(ExecutionMode.CONCURRENT)
class PackagingTests {

	private static final Pattern REQUIRED = Pattern
		.compile("classes|(kafka-clients|spring-(aop|beans|context|core|expression"
				+ "|kafka|messaging|tx)|spring-boot(-autoconfigure|-kafka|-transaction|-persistence)?|micrometer-(observation|commons)"
				+ "|commons-logging|slf4j-api|logback-\\w+|snakeyaml|re2j|jspecify)-\\d.*|jackson-.*-2\\..*|test-classes");

	private static final String CLASS_PATH = Stream.of(ChildJvm.ownClassPath().split(File.pathSeparator))
		.filter((entry) -> REQUIRED.matcher(Path.of(entry).getFileName().toString()).matches())
		.collect(Collectors.joining(File.pathSeparator));

	private static final String MAIN = CopyApplication.class.getName();

	private static final String ROW = MAIN + "$Parcel";

	private final TestCluster kafka = TestCluster.shared();

	@TempDir
	Path folder;

	@Test
	void anApplicationRunsFromCodeThatSpringAotWrote() throws Exception {
		String out = this.kafka.topic(1);
		List<String> settings = settings(out);
		Path sources = this.folder.resolve("sources");
		Path classes = Files.createDirectory(this.folder.resolve("classes"));
		List<String> arguments = new ArrayList<>(
				List.of(MAIN, sources.toString(), classes.toString(), classes.toString(), "sample", "copy"));
		arguments.addAll(settings);
		run(CLASS_PATH, SpringApplicationAotProcessor.class.getName(), arguments);
		List<String> compilation = new ArrayList<>(List.of("-proc:none", "-cp", CLASS_PATH, "-d", classes.toString()));
		try (Stream<Path> files = Files.walk(sources)) {
			files.filter(Files::isRegularFile).map(Path::toString).forEach(compilation::add);
		}
		assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compilation.toArray(String[]::new)))
			.isZero();
		// Streams are no beans, so they can be added after the build.
		String raw = this.kafka.topic(1);
		String copies = this.kafka.topic(1);
		this.kafka.write(raw, List.of("{\"a\":1}"));
		Stream<String> stream = Stream
			.of("input-topic=" + raw, "output-topic=" + copies, "group-id=" + raw, "mode=once",
					"processors[0].generator=copy_input")
			.map((setting) -> "--sluice.streams.copy." + setting);
		String log = run(classes + File.pathSeparator + CLASS_PATH, MAIN,
				Stream.concat(settings.stream(), stream).toList(), "-Dspring.aot.enabled=true");
		assertThat(this.kafka.values(copies)).containsExactly("{\"a\":1}");
		assertThat(log).contains("AOT-processed");
		assertThat(this.kafka.values(out)).containsExactly("{\"grams\":7}");
		assertThat(classes.resolve("META-INF/native-image/sample/copy/reachability-metadata.json")).content()
			.contains(ROW, ForwardingMetricsReporter.class.getName(), SourceProperties.class.getName(),
					StreamProperties.class.getName());
	}

	@Test
	void anApplicationStartsWhenThePrivateFieldsOfSpringKafkaHaveMoved() throws Exception {
		// Asking for other names has the effect of a spring-kafka that renamed its
		// fields.
		String file = SpringKafkaField.class.getName().replace('.', '/') + ".class";
		String code = new ClassPathResource(file).getContentAsString(StandardCharsets.ISO_8859_1);
		Path changed = this.folder.resolve("changed").resolve(file);
		Files.createDirectories(changed.getParent());
		Files.writeString(changed,
				code.replace("configs", "movedTo")
					.replace("DeserializerSupplier", "DeserializerMovedOut")
					.replace("producerInterceptor", "movedOutInterceptor"),
				StandardCharsets.ISO_8859_1);
		String out = this.kafka.topic(1);

		String log = run(this.folder.resolve("changed") + File.pathSeparator + CLASS_PATH, MAIN, settings(out));

		assertThat(log).contains("cannot read KafkaAdmin.movedTo", "cannot read DefaultKafkaConsumerFactory.key",
				"cannot read KafkaTemplate.");
		assertThat(this.kafka.values(out)).containsExactly("{\"grams\":7}");
	}

	@Test
	void anApplicationRunsWithoutTheOptionalLibraries() throws Exception {
		String out = this.kafka.topic(1);
		run(CLASS_PATH, MAIN, settings(out));
		assertThat(this.kafka.values(out)).containsExactly("{\"grams\":7}");
	}

	@Test
	void everyClassThatKafkaCreatesByNameHasAHint() {
		RuntimeHints hints = new RuntimeHints();
		new SluiceRuntimeHints().registerHints(hints, getClass().getClassLoader());
		assertThat(Stream.of(PluginType.class, ForwardingExceptionHandlers.class)
			.flatMap((type) -> Stream.of(type.getFields()))).isNotEmpty()
			.allSatisfy((pluginType) -> assertThat(hints).matches(RuntimeHintsPredicates.reflection()
				.onConstructorInvocation(((PluginType) pluginType.get(null)).forwarder().getConstructor())));
	}

	private List<String> settings(String out) {
		String in = this.kafka.topic(1);
		return List.of("--spring.kafka.bootstrap-servers=" + this.kafka.bootstrapServers(),
				"--logging.level.dev.sluice=INFO", "--sluice.sources.in.topic=" + in,
				"--sluice.sources.in.group-id=" + in, "--sluice.sources.in.type=" + ROW,
				"--sluice.sources.lines.path=" + this.folder.resolve("lines.jsonl"),
				"--sluice.destinations.exports.directory=" + this.folder.resolve("exports"),
				"--sluice.destinations.exports.format=csv", "--sluice.destinations.out.topic=" + out,
				"--sluice.destinations.out.type=" + ROW);
	}

	private String run(String classPath, String main, List<String> arguments, String... options) throws Exception {
		Path log = Files.createTempFile(this.folder, "jvm", ".log");
		int status = ChildJvm
			.start(classPath, Stream.concat(ChildJvm.LIGHT.stream(), Stream.of(options)).toList(), log, main,
					arguments.toArray(String[]::new))
			.waitFor();
		String output = Files.readString(log);
		assertThat(status).as(output).isZero();
		return output;
	}

}
