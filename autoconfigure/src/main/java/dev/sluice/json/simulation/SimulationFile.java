package dev.sluice.json.simulation;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.json.TemplateException;
import org.jspecify.annotations.Nullable;

/**
 * The sections of one simulation file.
 */
final class SimulationFile {

	// [true], [false] and [null] are JSON.
	private static final Pattern HEADING = Pattern.compile("(?i)\\[\\s*+(?!(?:true|false|null)\\s*])([a-z][a-z _-]*)]");

	private final Map<Section, StringBuilder> sections = new EnumMap<>(Section.class);

	SimulationFile(String text) {
		Section section = null;
		List<String> lines = text.lines().toList();
		for (int i = 0; i < lines.size(); i++) {
			String line = lines.get(i).strip();
			Matcher heading = HEADING.matcher(line);
			if (heading.matches()) {
				section = Section.named(heading.group(1), i + 1);
				if (this.sections.put(section, new StringBuilder()) != null) {
					throw new TemplateException("line " + (i + 1) + " repeats " + section, "Put one case in each file");
				}
			}
			else if (!line.isEmpty() && !line.startsWith("#")) {
				if (section == null) {
					throw new TemplateException("line " + (i + 1) + " is in no section",
							"Start the case with [Input] on a line of its own, and comments with #");
				}
				this.sections.computeIfPresent(section, (key, content) -> content.append(line).append('\n'));
			}
		}
		check();
	}

	private void check() {
		if (!has(Section.INPUT)) {
			throw new TemplateException("it has no [Input]", "Add that section, with the record's JSON");
		}
		long outcomes = this.sections.keySet().stream().filter((each) -> each.compareTo(Section.EXPECTED) >= 0).count();
		boolean noOutput = has(Section.DROPPED) || has(Section.ERROR);
		if (noOutput ? outcomes > 1 : !has(Section.EXPECTED)) {
			throw new TemplateException("it does not expect exactly one outcome",
					"Give it either [Expected], or [Dropped] alone, or [Error] alone");
		}
		if (!text(Section.DROPPED).isEmpty()) {
			throw new TemplateException("[Dropped] is followed by text", "Leave that section empty");
		}
	}

	boolean has(Section section) {
		return this.sections.containsKey(section);
	}

	String text(Section section) {
		return this.sections.getOrDefault(section, new StringBuilder()).toString().strip();
	}

	/** Returns a key; an empty section means none. */
	@Nullable String key(Section section) {
		return text(section).isEmpty() ? null : text(section);
	}

	List<Header> headers(Section section) {
		return text(section).lines().map((line) -> {
			String[] parts = line.split("\\s*[:=]\\s*", 2);
			if (parts.length < 2) {
				throw new TemplateException(section + " has the line '" + line + "'",
						"Write each header as name: value");
			}
			return Header.of(parts[0], parts[1]);
		}).toList();
	}

	Message<byte[]> input() {
		return Message.of(text(Section.INPUT).getBytes(StandardCharsets.UTF_8))
			.withKey(key(Section.INPUT_KEY))
			.withHeaders(headers(Section.INPUT_HEADERS));
	}

	/** The sections from {@link #EXPECTED} on describe the expected result. */
	enum Section {

		INPUT("Input"), INPUT_KEY("Input Key"), INPUT_HEADERS("Input Headers"), EXPECTED("Expected"),
		EXPECTED_KEY("Expected Key"), EXPECTED_HEADERS("Expected Headers"), EXPECTED_TOPICS("Expected Topics"),
		DROPPED("Dropped"), ERROR("Error");

		private final String title;

		Section(String title) {
			this.title = title;
		}

		static Section named(String name, int line) {
			String constant = name.strip().toUpperCase(Locale.ROOT).replaceAll("[ _-]+", "_");
			return Arrays.stream(values())
				.filter((section) -> section.name().equals(constant))
				.findFirst()
				.orElseThrow(() -> new TemplateException("line " + line + " starts the unknown section [" + name + "]",
						"Use one of " + Arrays.toString(values())));
		}

		@Override
		public String toString() {
			return "[" + this.title + "]";
		}

	}

}
