package dev.sluice.json.simulation;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

import com.fasterxml.jackson.databind.JsonNode;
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
import dev.sluice.json.JsonStream;
import dev.sluice.json.TemplateException;
import dev.sluice.json.simulation.SimulationFile.Section;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Runs one case through the engine, and compares what comes out with what it expects.
 */
final class SimulationRunner {

	private static final JsonCodec<JsonNode> TREES = JsonMapping.standard().codec(JsonNode.class);

	private SimulationRunner() {
	}

	static List<String> problems(JsonStream stream, SimulationFile file) {
		Map<String, MemoryDestination<byte[]>> topics = new TreeMap<>();
		Origin first = new Origin(stream.inputTopic(), 0, 0);
		Flow<byte[]> input = MemorySource.ofMessages(List.of(file.input()))
			.mapMessage((message) -> message.at(first).withTimestamp(0));
		try {
			stream.network(input, (topic) -> topics.computeIfAbsent(topic, (name) -> new MemoryDestination<>()))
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
		topics.values().removeIf((destination) -> destination.messages().isEmpty());
		if (topics.isEmpty()) {
			return file.has(Section.DROPPED) ? List.of() : otherOutcome(file, "a drop");
		}
		Message<byte[]> output = topics.values().iterator().next().messages().get(0);
		return file.has(Section.EXPECTED) ? compareOutput(file, output, topics.keySet())
				: otherOutcome(file, "the output " + new String(output.value(), StandardCharsets.UTF_8));
	}

	private static List<String> compareError(SimulationFile file, Throwable error) {
		String reason = (error instanceof InvalidRowException) ? String.valueOf(error.getMessage()) : error.toString();
		return (file.has(Section.ERROR) && reason.contains(file.text(Section.ERROR))) ? List.of()
				: otherOutcome(file, "the error: " + reason);
	}

	private static List<String> otherOutcome(SimulationFile file, String actual) {
		String error = file.text(Section.ERROR).isEmpty() ? "an error"
				: "an error with \"" + file.text(Section.ERROR) + "\"";
		return List.of(JsonDifferences.describe("outcome",
				file.has(Section.EXPECTED) ? "an output" : (file.has(Section.DROPPED) ? "a drop" : error), actual));
	}

	private static List<String> compareOutput(SimulationFile file, Message<byte[]> output, Set<String> topics) {
		List<String> problems = new ArrayList<>(JsonDifferences.between(
				tree("[Expected]", file.text(Section.EXPECTED).getBytes(StandardCharsets.UTF_8)),
				tree("the output", output.value())));
		if (file.has(Section.EXPECTED_KEY)) {
			compareText("key", file.key(Section.EXPECTED_KEY), output.key(), problems);
		}
		for (Header header : file.headers(Section.EXPECTED_HEADERS)) {
			compareText("header " + header.name(), header.text(), output.header(header.name()), problems);
		}
		Set<String> expected = new TreeSet<>(Arrays.asList(file.text(Section.EXPECTED_TOPICS).split("[,\\s]+")));
		if (file.has(Section.EXPECTED_TOPICS) && !expected.equals(topics)) {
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

	private static JsonNode tree(String what, byte[] json) {
		try {
			return Objects.requireNonNull(TREES.read(json));
		}
		catch (JsonException ex) {
			throw new TemplateException(what + ": " + ex.getMessage(), "Make it one JSON value");
		}
	}

}
