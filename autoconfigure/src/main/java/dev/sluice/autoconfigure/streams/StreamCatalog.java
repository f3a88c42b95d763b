package dev.sluice.autoconfigure.streams;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.io.ApplicationResourceLoader;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.DestinationProperties;
import dev.sluice.autoconfigure.SluiceProperties;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.json.Generator;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonChainBuilder;
import dev.sluice.json.JsonStream;
import dev.sluice.json.TemplateException;
import dev.sluice.json.internal.TextFiles;
import dev.sluice.json.template.Template;

/**
 * All of an application's streams, compiled: those of its properties, its template and
 * its beans. It needs no broker and none of the settings for one.
 */
final class StreamCatalog {

	private final Map<String, Generator> generators;

	private final List<DeclaredStream> streams;

	StreamCatalog(StreamsProperties properties, SluiceProperties declared, Map<String, Generator> generators,
			List<JsonStream> beans, ResourceLoader resources) {
		this.generators = generators;
		Map<String, StreamProperties> entries = RelaxedNames.withoutAliases(properties.streams());
		List<JsonStream> all = new ArrayList<>();
		entries.forEach((name, entry) -> {
			if (entry.definesAStream()) {
				all.add(TemplateException.at("stream '" + name + "'", () -> compile(name, entry, declared)));
			}
		});
		all.addAll(fromTemplate(properties.template(), resources));
		all.addAll(beans);
		List<String> names = all.stream().map(JsonStream::name).toList();
		checkNames(names, entries);
		this.streams = all.stream()
			.map((stream) -> declare(stream, entryOf(stream.name(), entries, names), properties))
			.toList();
	}

	List<DeclaredStream> streams() {
		return this.streams;
	}

	/**
	 * Finds a stream's entry, also under the spelling of an environment variable.
	 */
	private static StreamProperties entryOf(String name, Map<String, StreamProperties> entries, List<String> names) {
		Map<String, StreamProperties> own = new LinkedHashMap<>(entries);
		own.keySet().removeIf((key) -> !key.equals(name) && (names.contains(key) || !alike(key, name)));
		if (own.size() > 1) {
			throw new TemplateException("stream '" + name + "' has settings under several names: " + own.keySet(),
					"Put them under one");
		}
		return own.values()
			.stream()
			.findFirst()
			.orElseGet(() -> new Binder(List.of()).bindOrCreate("none", StreamProperties.class));
	}

	private static boolean alike(String first, String second) {
		return RelaxedNames.bare(first).equals(RelaxedNames.bare(second));
	}

	private static void checkNames(List<String> names, Map<String, StreamProperties> entries) {
		for (String name : names) {
			if (names.indexOf(name) != names.lastIndexOf(name)) {
				throw new TemplateException("two streams are named '" + name + "'",
						"Rename one. To give settings to a stream of the template or a bean, "
								+ "leave the topics and processors out of its entry under sluice.streams");
			}
		}
		for (String name : entries.keySet()) {
			if (names.stream().noneMatch((other) -> alike(other, name))) {
				throw new TemplateException("stream '" + name + "' has settings, but no topics",
						"Give it an input-topic and an output-topic, or a source and a destination"
								+ (names.isEmpty() ? "" : ", or name one of " + names));
			}
		}
	}

	private static DeclaredStream declare(JsonStream stream, StreamProperties own, StreamsProperties properties) {
		boolean origin = DeclaredStream.takesKeyFromOrigin(own, properties.streamDefaults());
		return new DeclaredStream(origin ? stream.withChain(stream.chain().withKeyFromOrigin()) : stream, own,
				properties.streamDefaults());
	}

	private List<JsonStream> fromTemplate(@Nullable String location, ResourceLoader resources) {
		if (!StringUtils.hasText(location)) {
			return List.of();
		}
		// As for Boot's own files, a location without a prefix is a path.
		ResourceLoader loader = ApplicationResourceLoader.get(resources, true);
		return TemplateException.at(location,
				() -> Template.parse(TextFiles.read(loader.getResource(location)::getInputStream), this.generators));
	}

	private JsonStream compile(String name, StreamProperties entry, SluiceProperties declared) {
		String input = topicOf("input-topic", entry.inputTopic(), "source", entry.source(),
				(source) -> RelaxedNames.find(declared.sources(), source)
					.flatMap((found) -> found.topic().stream().findFirst()));
		String output = topicOf("output-topic", entry.outputTopic(), "destination", entry.destination(),
				(destination) -> RelaxedNames.find(declared.destinations(), destination)
					.map(DestinationProperties::topic)
					.filter(StringUtils::hasText));
		JsonChainBuilder chain = JsonChain.builder().generators(this.generators);
		entry.processors().forEach((options) -> chain.add(unflattened(options)));
		return new JsonStream(name, input, output, chain.build());
	}

	/**
	 * Returns the topic at one end of a stream. For a source or destination without one,
	 * its name takes the topic's place in simulations.
	 */
	private static String topicOf(String topicKey, @Nullable String topic, String beanKey, @Nullable String bean,
			Function<String, Optional<String>> declaredTopic) {
		if (topic != null && bean != null) {
			throw new TemplateException("it has both an " + topicKey + " and a " + beanKey, "Remove one of them");
		}
		if (topic != null) {
			return topic;
		}
		if (!StringUtils.hasText(bean)) {
			throw new TemplateException("its " + topicKey + " is missing", "Add it, or name a " + beanKey);
		}
		return declaredTopic.apply(bean).orElseGet(() -> bean.replaceAll("[^\\w.-]", "-"));
	}

	/** Rebuilds the lists and maps that Boot flattens into keys such as field.0. */
	private static Map<String, Object> unflattened(Map<String, String> flat) {
		Map<String, Object> options = new LinkedHashMap<>();
		Map<String, Map<String, String>> nested = new LinkedHashMap<>();
		flat.forEach((key, value) -> {
			String[] parts = key.split("\\.", 2);
			if (parts.length == 1) {
				options.put(key, value);
			}
			else {
				nested.computeIfAbsent(parts[0], (name) -> new LinkedHashMap<>()).put(parts[1], value);
			}
		});
		nested.forEach((name, below) -> {
			Map<String, Object> members = unflattened(below);
			boolean list = members.keySet().stream().allMatch((key) -> key.matches("\\d+"));
			options.putIfAbsent(name, list ? List.copyOf(members.values()) : members);
		});
		return options;
	}

}
