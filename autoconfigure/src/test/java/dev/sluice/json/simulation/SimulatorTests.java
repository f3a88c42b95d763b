package dev.sluice.json.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonStream;
import dev.sluice.json.template.Template;
import dev.sluice.serde.JsonMapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

// In the tables, ~ stands for a line break.
class SimulatorTests {

	private static final String PASSING = "[Input]~{}~[Expected]~{}";

	private final Simulator simulator = new Simulator(List.of(new JsonStream("in_out", "in", "out",
			JsonChain.builder()
				.add("filter", Map.of("field", "test", "exists", false))
				.add("set_key", Map.of("field", "id"))
				.add("route", Map.of("topic", "big", "field", "id", "at_least", 100))
				.build())));

	@TempDir
	Path folder;

	@ParameterizedTest
	@ValueSource(strings = {
			"# kjp-sim:1.0~[Input]~{\"a\": 1.0, \"b\": \"é\"}~~[Expected]~{~\"b\":\"\\u00e9\",~\"a\":1}",
			"\uFEFF# kjp-sim:1.0\r~\r~[INPUT] \r~[true]\r~ [expected]\t\r~[true] \r~\r~",
			"[Input]~{\"id\":700}~[Expected]~{\"id\":700}~[Expected Key]~700~[Expected Topics]~big",
			"[Input Key]~k~[Input Headers]~a: b: c~[Input]~1~[Expected]~1~[expected key]~k~[Expected Headers]~a = b: c",
			"[Input]~{\"test\":1}~[Dropped]", "[Input]~{\"a\":~[Error]~cut off", "[Input]~[Error]" })
	void aCasePassesWhenItsOutcomeIsAsExpected(String text) throws IOException {
		write("in_out/case", text);
		Simulator.Report report = this.simulator.run(this.folder);
		assertThat(report.text()).startsWith("PASS ").endsWith("1 passed, 0 failed");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			[Input]~{"a":[1,2]}~[Expected]~{"a":[1,"2"]}     | $.a[1]: expected "2" but was 2
			[Input]~{"a.b":null}~[Expected]~{}               | $['a.b']: expected nothing but was null
			[Input]~[1,2]~[Expected]~[2,1]                   | $[0]: expected 2 but was 1
			[Input]~1~[Expected]~1~[Expected Key]~k          | key: expected "k" but was none
			[Input]~1~[Expected]~1~[Expected Headers]~a: b   | header a: expected "b" but was none
			[Input]~1~[Expected]~1~[Expected Topics]~big     | topics: expected [big] but was [out]
			[Input]~{"test":1}~[Expected]~1                  | expected an output but was a drop
			[Input]~1~[Dropped]                              | expected a drop but was the output 1
			[Input]~{~[Expected]~1                           | but was the error: Not valid JSON
			[Input]~{~[Error]~nesting                        | expected an error with "nesting"
			[Input]~1~[Expected]~{                           | malformed: [Expected]
			[Input]~1                                        | malformed: it does not expect exactly one outcome
			[Input]~1~[Expected]~1~[Dropped]                 | malformed: it does not expect exactly one outcome
			[Input]~1~[Expectd]~1                            | malformed: line 3 starts the unknown section [Expectd]
			[Input]~1~[Expected]~1~[Input]~2                 | malformed: line 5 repeats [Input]
			{}                                               | malformed: line 1 is in no section
			``                                               | malformed: it has no [Input]
			""")
	void aFailureNamesItsFileAndTheOtherCasesStillRun(String text, String problem) throws IOException {
		Path file = write("in_out/a", text);
		write("in_out/more/b.txt", PASSING);
		Simulator.Report report = this.simulator.run(this.folder);
		assertThat(report.text()).contains("FAIL " + file, problem).endsWith("1 passed, 1 failed");
	}

	@Test
	void theApplicationsListenersDoNotHearOfACase() throws IOException {
		List<String> started = new CopyOnWriteArrayList<>();
		RunListener listener = new RunListener() {
			@Override
			public void started(Run run) {
				started.add(run.name());
			}
		};
		Files.writeString(Files.createDirectory(this.folder.resolve("in_out")).resolve("case"),
				PASSING.replace('~', '\n'));
		SluiceRuntime runtime = new SluiceRuntime(() -> List.of(listener), JsonMapping::standard, null);
		runtime.start();
		try {
			assertThat(this.simulator.run(this.folder).passed()).isOne();
			MemorySource.of(List.of(1)).linkTo(Destination.discard()).named("real").execute();
		}
		finally {
			runtime.close();
		}
		assertThat(started).containsExactly("real");
	}

	@Test
	void theTemplateAndSimulationsOfVersionOneStillPass() throws URISyntaxException {
		Path files = Path.of(getClass().getResource("/dev/sluice/json/version-1").toURI());
		Simulator simulator = new Simulator(Template.read(files.resolve("template.yaml")));
		assertThat(simulator.run(files.resolve("simulations")).text()).endsWith("4 passed, 0 failed");
	}

	@Test
	void theTemplateAndSimulationsOfVersionTwoStillPass() throws URISyntaxException {
		Path files = Path.of(getClass().getResource("/dev/sluice/json/version-2").toURI());
		Simulator simulator = new Simulator(Template.read(files.resolve("template.yaml")));
		assertThat(simulator.run(files.resolve("simulations")).text()).endsWith("3 passed, 0 failed");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			[Input]~[1,1]~[Expected]~1~[Expected]~1                    | 1 passed
			[Input]~[1,2]~[ lookup T.1 ]~[Expected]~1~[Expected]~2     | no processor looks up in the table T.1
			[Input]~[1,2]~[ LOOKUP t.1 ]~{"2":5}~[Expected]~1~[Expected]~5 | 1 passed
			[Input]~[1,2]~[Expected]~2~[Expected]~1                    | output 2, $: expected 1 but was 2
			[Input]~[1,2]~[Expected]~1~[Expected]~2~[Expected Key]~k   | output 2, key: expected "k"
			[Input]~[1,2]~[Expected]~1                                 | expected an output but was 2 outputs: 1, 2
			[Input]~[1]~[Expected]~1~[Expected]~1                      | expected 2 outputs but was the output 1
			[Input]~[1]~[Lookup t.1]~[5]~[Expected]~1                  | [Lookup t.1] is no object
			[Input]~[1]~[Lookup t.1]~{"1":5}~{"2":5}~[Expected]~5      | malformed: [Lookup t.1]
			[Input]~[1]~[Lookup t.1]~[Lookup t.1]~[Expected]~1         | line 4 repeats [Lookup t.1]
			`# sluice-sim:3~[Input]~[1]~[Expected]~1`                  | reads versions 1 and 2
			""")
	void aCaseHasLookupRowsOfItsOwnAndExpectsEachOutputInOrder(String text, String report) throws IOException {
		JsonChain chain = JsonChain.builder().split("$").lookup("t.1", "$", "$").build().withLookup("t.1", (key) -> {
			throw new IllegalStateException("The real table was asked");
		});
		write("in_out/case", text);
		assertThat(new Simulator(List.of(new JsonStream("in_out", "in", "out", chain))).run(this.folder).text())
			.contains(report);
	}

	@Test
	void findingNoCaseIsAFailure() throws IOException {
		assertThat(this.simulator.run(this.folder.resolve("absent")).text()).contains("FAIL", "there is no folder");
		write("in_out/.gitkeep", "");
		write("README.md", "About these cases");
		assertThat(this.simulator.run(this.folder).text()).contains("it has no case").endsWith("0 passed, 1 failed");
	}

	@Test
	void eachFileIsADynamicTestAndSoIsAFolderOfNoStream() throws Throwable {
		write("in_out/good", PASSING);
		write("in_outt/good", PASSING);
		List<DynamicTest> tests = DynamicSimulations.of(this.simulator, this.folder).toList();
		assertThat(tests).hasSize(2);
		tests.get(0).getExecutable().execute();
		assertThatExceptionOfType(AssertionError.class).isThrownBy(tests.get(1).getExecutable()::execute)
			.withMessageContainingAll("in_outt", "The streams are [in_out]");
	}

	@Test
	void aProcessorWhoseServiceIsDownFailsEachCaseAndEndsNone() throws IOException {
		write("in_out/first", PASSING);
		write("in_out/second", "[Input]~{}~[Error]");
		JsonChain chain = JsonChain.builder().add((setup) -> (record) -> {
			throw new UncheckedIOException(new ConnectException("no rates"));
		}).build();
		assertThat(new Simulator(List.of(new JsonStream("in_out", "in", "out", chain))).run(this.folder).text())
			.contains("a failure of the stream", "no rates")
			.endsWith("0 passed, 2 failed");
	}

	private Path write(String name, String text) throws IOException {
		Path file = this.folder.resolve(name);
		Files.createDirectories(file.getParent());
		return Files.writeString(file, text.replace('~', '\n'));
	}

}
