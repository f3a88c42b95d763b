package dev.sluice.json.simulation;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.json.TemplateException;
import dev.sluice.json.internal.FormatVersion;

/**
 * The sections of one simulation file.
 */
final class SimulationFile {

	// [true], [false] and [null] are JSON.
	private static final Pattern HEADING = Pattern.compile("(?i)\\[\\s*+(?!(?:true|false|null)\\s*])([a-z][a-z _-]*)]");

	private static final Pattern LOOKUP = Pattern.compile("(?i)\\[\\s*+lookup[\\s:]++([^\\]]*[^\\]\\s])\\s*]");

	private static final Pattern VERSION = Pattern.compile("(?i)#\\s*sluice-sim\\s*:\\s*(\\S*)");

	private final Sections main = new Sections();

	/** The sections of each [Expected]. Those of the first are in {@link #main}. */
	private final List<Sections> outputs = new ArrayList<>(List.of(this.main));

	private final Map<String, StringBuilder> tables = new LinkedHashMap<>();

	SimulationFile(String text) {
		StringBuilder content = null;
		List<String> lines = text.lines().toList();
		for (int i = 0; i < lines.size(); i++) {
			String line = lines.get(i).strip();
			Matcher version = VERSION.matcher(line);
			Matcher lookup = LOOKUP.matcher(line);
			Matcher heading = HEADING.matcher(line);
			if (version.matches()) {
				FormatVersion.check(version.group(1));
			}
			else if (lookup.matches()) {
				content = start(this.tables, lookup.group(1), line, i + 1);
			}
			else if (heading.matches()) {
				Section section = Section.named(heading.group(1), i + 1);
				content = start(ownerOf(section).contents, section, section.toString(), i + 1);
			}
			else if (!line.isEmpty() && !line.startsWith("#")) {
				if (content == null) {
					throw new TemplateException("line " + (i + 1) + " is in no section",
							"Start the case with [Input] on a line of its own, and comments with #");
				}
				content.append(line).append('\n');
			}
		}
		check();
	}

	/** Each further [Expected] starts an output, which the sections after it describe. */
	private Sections ownerOf(Section section) {
		if (section == Section.EXPECTED && has(section)) {
			this.outputs.add(new Sections());
		}
		return section.name().startsWith("EXPECTED") ? this.outputs.get(this.outputs.size() - 1) : this.main;
	}

	private static <K> StringBuilder start(Map<K, StringBuilder> contents, K key, String heading, int line) {
		StringBuilder content = new StringBuilder();
		if (contents.put(key, content) != null) {
			throw new TemplateException("line " + line + " repeats " + heading,
					"Put one case in each file, and the key, headers and topics of each output after its [Expected]");
		}
		return content;
	}

	private void check() {
		if (!has(Section.INPUT)) {
			throw new TemplateException("it has no [Input]", "Add that section, with the record's JSON");
		}
		long outcomes = this.main.contents.keySet()
			.stream()
			.filter((each) -> each.compareTo(Section.EXPECTED) >= 0)
			.count();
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
		return this.main.has(section);
	}

	String text(Section section) {
		return this.main.text(section);
	}

	Message<byte[]> input() {
		return Message.of(text(Section.INPUT).getBytes(StandardCharsets.UTF_8))
			.withKey(this.main.key(Section.INPUT_KEY))
			.withHeaders(this.main.headers(Section.INPUT_HEADERS));
	}

	/** Returns the sections of each output that the case expects, in order. */
	List<Sections> outputs() {
		return this.outputs;
	}

	/** Returns the text of each [Lookup name], by the table's name. */
	Map<String, String> tables() {
		Map<String, String> texts = new LinkedHashMap<>();
		this.tables.forEach((name, content) -> texts.put(name, content.toString()));
		return texts;
	}

	/** Sections, each at most once. */
	static final class Sections {

		private final Map<Section, StringBuilder> contents = new EnumMap<>(Section.class);

		boolean has(Section section) {
			return this.contents.containsKey(section);
		}

		String text(Section section) {
			return this.contents.getOrDefault(section, new StringBuilder()).toString().strip();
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
						"Use one of " + Arrays.toString(values()) + ", or [Lookup name] with a table's name"));
		}

		@Override
		public String toString() {
			return "[" + this.title + "]";
		}

	}

}
