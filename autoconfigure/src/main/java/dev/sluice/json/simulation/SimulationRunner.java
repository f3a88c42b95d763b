package dev.sluice.json.simulation;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Flow;
import dev.sluice.flow.Header;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonStream;
import dev.sluice.json.TemplateException;
import dev.sluice.json.simulation.SimulationFile.Section;
import dev.sluice.json.simulation.SimulationFile.Sections;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Runs one case through the engine, and compares what comes out with what it expects.
 */
final class SimulationRunner {

	private static final JsonCodec<JsonNode> TREES = JsonMapping.standard().codec(JsonNode.class);

	private SimulationRunner() {
	}

	static List<String> problems(JsonStream stream, SimulationFile file) {
		List<Output> outputs = new ArrayList<>();
		Origin first = new Origin(stream.inputTopic(), 0, 0);
		Flow<byte[]> input = MemorySource.ofMessages(List.of(file.input()))
			.mapMessage((message) -> message.at(first).withTimestamp(0));
		try {
			stream.withChain(withTables(stream.chain(), file.tables()))
				.branches(input,
						(rows, topic) -> rows.mapMessage((message) -> note(message, topic, outputs))
							.linkTo(new MemoryDestination<>()))
				.outageTimeout(Duration.ZERO)
				// A runtime without listeners keeps cases out of metrics and events.
				.runtime(new SluiceRuntime(List::of, SluiceRuntime.current()::mapping, null))
				.execute();
		}
		catch (BadRecordException ex) {
			return compareError(file, Objects.requireNonNullElse(ex.getCause(), ex));
		}
		catch (SluiceException ex) {
			// It is not the record's fault, so no case can expect it.
			return otherOutcome(file, "a failure of the stream: " + Objects.requireNonNullElse(ex.getCause(), ex));
		}
		if (outputs.isEmpty()) {
			return file.has(Section.DROPPED) ? List.of() : otherOutcome(file, "a drop");
		}
		if (!file.has(Section.EXPECTED) || outputs.size() != file.outputs().size()) {
			return otherOutcome(file, ((outputs.size() == 1) ? "the output " : outputs.size() + " outputs: ")
					+ outputs.stream().map(Output::text).collect(Collectors.joining(", ")));
		}
		List<String> problems = new ArrayList<>();
		for (int i = 0; i < outputs.size(); i++) {
			String place = (outputs.size() == 1) ? "" : "output " + (i + 1) + ", ";
			compareOutput(file.outputs().get(i), outputs.get(i)).forEach((problem) -> problems.add(place + problem));
		}
		return problems;
	}

	/**
	 * Gives the chain the case's rows in place of its tables. Any other table is empty.
	 */
	private static JsonChain withTables(JsonChain chain, Map<String, String> tables) {
		JsonChain result = chain;
		for (String table : chain.lookupTables()) {
			result = result.withLookup(table, (key) -> Optional.empty());
		}
		for (Map.Entry<String, String> table : tables.entrySet()) {
			String heading = "[Lookup " + table.getKey() + "]";
			JsonNode rows = tree(heading, table.getValue().isEmpty() ? "{}" : table.getValue());
			if (!rows.isObject()) {
				throw new TemplateException(heading + " is no object",
						"Write it like {\"key\": row, \"other key\": row}");
			}
			result = result.withLookup(table.getKey(), (key) -> Optional.ofNullable(rows.get(key)).map(TREES::write));
		}
		return result;
	}

	/** One output reaches its topics one after the other, as the very same bytes. */
	private static Message<byte[]> note(Message<byte[]> message, String topic, List<Output> outputs) {
		if (outputs.isEmpty() || outputs.get(outputs.size() - 1).message().value() != message.value()) {
			outputs.add(new Output(message, new TreeSet<>()));
		}
		outputs.get(outputs.size() - 1).topics().add(topic);
		return message;
	}

	private static List<String> compareError(SimulationFile file, Throwable error) {
		String reason = (error instanceof InvalidRowException) ? String.valueOf(error.getMessage()) : error.toString();
		return (file.has(Section.ERROR) && reason.contains(file.text(Section.ERROR))) ? List.of()
				: otherOutcome(file, "the error: " + reason);
	}

	private static List<String> otherOutcome(SimulationFile file, String actual) {
		String error = file.text(Section.ERROR).isEmpty() ? "an error"
				: "an error with \"" + file.text(Section.ERROR) + "\"";
		String outputs = (file.outputs().size() == 1) ? "an output" : file.outputs().size() + " outputs";
		return List.of(JsonDifferences.describe("outcome",
				file.has(Section.EXPECTED) ? outputs : (file.has(Section.DROPPED) ? "a drop" : error), actual));
	}

	private static List<String> compareOutput(Sections wanted, Output actual) {
		Message<byte[]> output = actual.message();
		Set<String> topics = actual.topics();
		List<String> problems = new ArrayList<>(JsonDifferences
			.between(tree("[Expected]", wanted.text(Section.EXPECTED)), tree("the output", actual.text())));
		if (wanted.has(Section.EXPECTED_KEY)) {
			compareText("key", wanted.key(Section.EXPECTED_KEY), output.key(), problems);
		}
		for (Header header : wanted.headers(Section.EXPECTED_HEADERS)) {
			compareText("header " + header.name(), header.text(), output.header(header.name()), problems);
		}
		Set<String> expected = new TreeSet<>(Arrays.asList(wanted.text(Section.EXPECTED_TOPICS).split("[,\\s]+")));
		if (wanted.has(Section.EXPECTED_TOPICS) && !expected.equals(topics)) {
			problems.add(JsonDifferences.describe("topics", expected, topics));
		}
		return problems;
	}

	private static void compareText(String what, @Nullable String expected, @Nullable String actual,
			List<String> problems) {
		if (!Objects.equals(expected, actual)) {
			problems.add(JsonDifferences.describe(what, show(expected), show(actual)));
		}
	}

	private static String show(@Nullable String text) {
		return (text != null) ? '"' + text + '"' : "none";
	}

	private static JsonNode tree(String what, String json) {
		try {
			return Objects.requireNonNull(TREES.read(json.getBytes(StandardCharsets.UTF_8)));
		}
		catch (JsonException ex) {
			throw new TemplateException(what + ": " + ex.getMessage(), "Make it one JSON value");
		}
	}

	private record Output(Message<byte[]> message, Set<String> topics) {

		String text() {
			return new String(this.message.value(), StandardCharsets.UTF_8);
		}

	}

}
