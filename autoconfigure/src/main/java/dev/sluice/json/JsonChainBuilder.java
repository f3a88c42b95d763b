package dev.sluice.json;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

import dev.sluice.json.ProcessorSetup.Declarations;
import org.jspecify.annotations.Nullable;

/**
 * Collects the processors of a {@link JsonChain}, in order. Mistakes are found by
 * {@link #build()}.
 */
public final class JsonChainBuilder {

	private final Map<String, Generator> generators = new HashMap<>();

	private final List<Entry> entries = new ArrayList<>();

	JsonChainBuilder() {
	}

	/**
	 * Makes further generators known by name.
	 * @param generators the application's generators. One with a built-in generator's
	 * name replaces it.
	 * @return this builder
	 */
	public JsonChainBuilder generators(Map<String, ? extends Generator> generators) {
		this.generators.putAll(generators);
		return this;
	}

	/**
	 * Adds a processor as a template does.
	 * @param options its options, among them {@code generator}
	 * @return this builder
	 */
	public JsonChainBuilder add(Map<String, ?> options) {
		this.entries.add(new Entry(null, new LinkedHashMap<>(options)));
		return this;
	}

	public JsonChainBuilder add(String generator, Map<String, ?> options) {
		Map<String, Object> all = new LinkedHashMap<>(options);
		all.put("generator", generator);
		return add(all);
	}

	public JsonChainBuilder add(Generator generator) {
		this.entries.add(new Entry(generator, Map.of()));
		return this;
	}

	public JsonChainBuilder copyInput() {
		return add("copy_input", Map.of());
	}

	public JsonChainBuilder copyField(String source, String target) {
		return add("copy_field", Map.of("source_field", source, "target_field", target));
	}

	public JsonChainBuilder staticField(String field, String value) {
		return add("static_field", Map.of("field", field, "value", value));
	}

	public JsonChainBuilder staticJson(String field, String json) {
		return add("static_field", Map.of("field", field, "json", json));
	}

	public JsonChainBuilder removeField(String field) {
		return add("remove_field", Map.of("field", field));
	}

	public JsonChainBuilder renameField(String source, String target) {
		return add("rename_field", Map.of("source_field", source, "target_field", target));
	}

	public JsonChainBuilder maskField(String field) {
		return add("mask_field", Map.of("field", field));
	}

	/**
	 * Compiles the chain.
	 * @return the chain
	 * @throws TemplateException for the first mistake, naming its processor
	 */
	public JsonChain build() {
		Declarations declared = new Declarations();
		List<Processor> processors = new ArrayList<>();
		for (int i = 0; i < this.entries.size(); i++) {
			processors.add(compile("processor " + (i + 1), this.entries.get(i), declared));
		}
		if (!declared.conflicts.isUsed()) {
			processors.add(create("the copy", BuiltInGenerators.COPY_INPUT, new Options(Map.of()), declared));
		}
		declared.leaks.refuseUnmaskedCopies();
		return new JsonChain(processors, declared);
	}

	private Processor compile(String place, Entry entry, Declarations declared) {
		Options options = TemplateException.at(place, () -> new Options(entry.options()));
		if (entry.generator() != null) {
			return create(place, entry.generator(), options, declared);
		}
		String name = TemplateException.at(place, () -> options.text("generator"));
		return create(place + " (" + name + ")", TemplateException.at(place, () -> find(name)), options, declared);
	}

	private static Processor create(String name, Generator generator, Options options, Declarations declared) {
		return TemplateException.at(name, () -> {
			ProcessorSetup setup = new ProcessorSetup(name, options, declared);
			Processor processor = generate(generator, setup);
			options.refuseUnknown();
			declared.threadSafe &= setup.isThreadSafe();
			return processor;
		});
	}

	private static Processor generate(Generator generator, ProcessorSetup setup) {
		try {
			return generator.create(setup);
		}
		catch (TemplateException ex) {
			throw ex;
		}
		catch (RuntimeException ex) {
			throw new TemplateException("its generator threw " + ex, "Check its options", ex);
		}
	}

	// A bean method named upperCase serves "generator: upper_case".
	private Generator find(String name) {
		return Stream.of(this.generators, BuiltInGenerators.GENERATORS)
			.flatMap((known) -> known.entrySet().stream())
			.filter((each) -> Options.canonical(each.getKey()).equals(Options.canonical(name)))
			.findFirst()
			.orElseThrow(() -> new TemplateException("the generator " + name + " is unknown",
					"Define a Generator bean of that name, or use one of: " + String.join(", ", knownNames())))
			.getValue();
	}

	private Set<String> knownNames() {
		Set<String> names = new TreeSet<>(this.generators.keySet());
		names.addAll(BuiltInGenerators.GENERATORS.keySet());
		return names;
	}

	private record Entry(@Nullable Generator generator, Map<String, ?> options) {
	}

}
