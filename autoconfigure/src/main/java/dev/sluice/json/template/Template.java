package dev.sluice.json.template;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import dev.sluice.json.Generator;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonChainBuilder;
import dev.sluice.json.JsonStream;
import dev.sluice.json.Options;
import dev.sluice.json.TemplateException;
import dev.sluice.json.internal.FormatVersion;
import dev.sluice.json.internal.TextFiles;

/**
 * Reads a {@code template.yaml} and compiles its streams. Any mistake in it is a
 * {@link TemplateException} that names the file, the stream and the processor.
 */
public final class Template {

	private Template() {
	}

	public static List<JsonStream> read(Path file) {
		return read(file, Map.of());
	}

	/**
	 * Reads a file.
	 * @param file the template
	 * @param generators the application's generators, by the names that the template may
	 * use
	 * @return the streams, in order
	 */
	public static List<JsonStream> read(Path file, Map<String, ? extends Generator> generators) {
		return TemplateException.at(file.toString(), () -> parse(TextFiles.read(file), generators));
	}

	public static List<JsonStream> parse(String yaml, Map<String, ? extends Generator> generators) {
		Options template = new Options(StringYamlParser.parse(yaml));
		FormatVersion.check(template.text("version", "1"));
		template.text("name", "");
		List<Map<String, Object>> sections = template.sections("streams");
		template.refuseUnknown();
		if (sections.isEmpty()) {
			throw new TemplateException("it has no stream", "Add one under streams");
		}
		Map<String, JsonStream> streams = new LinkedHashMap<>();
		for (Map<String, Object> section : sections) {
			JsonStream stream = stream(streams.size() + 1, section, generators);
			if (streams.put(stream.name(), stream) != null) {
				throw new TemplateException("two streams are named '" + stream.name() + "'",
						"Merge their processors, or give one of them a \"name:\" of its own");
			}
		}
		return List.copyOf(streams.values());
	}

	private static JsonStream stream(int number, Map<String, Object> section,
			Map<String, ? extends Generator> generators) {
		Options options = TemplateException.at("stream " + number, () -> new Options(section));
		String input = TemplateException.at("stream " + number, () -> options.text("input_topic"));
		String output = TemplateException.at("stream " + number, () -> options.text("output_topic"));
		String name = TemplateException.at("stream " + number, () -> options.text("name", input + "_" + output));
		return TemplateException.at("stream '" + name + "'", () -> {
			List<Map<String, Object>> processors = options.sections("processors");
			JsonChainBuilder chain = JsonChain.builder().generators(generators);
			String key = options.text("key", "input");
			options.refuseUnknown();
			boolean origin = key.equalsIgnoreCase("origin");
			if (!origin && !key.equalsIgnoreCase("input")) {
				throw new TemplateException("the option key is '" + key + "'",
						"Make it input or origin. The generator set_key takes the key from a field");
			}
			processors.forEach(chain::add);
			if (processors.isEmpty()) {
				// kafka-json-processor writes null for a stream without processors.
				chain.staticJson("$", "null");
			}
			return new JsonStream(name, input, output, origin ? chain.build().withKeyFromOrigin() : chain.build());
		});
	}

}
