package dev.sluice.json;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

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
	 * Adds a {@code filter} that keeps the records for which an expression is true.
	 * @param expression such as {@code total > 100 and status == 'paid'}
	 * @return this builder
	 */
	public JsonChainBuilder filter(String expression) {
		return add("filter", Map.of("expression", expression));
	}

	public JsonChainBuilder computeField(String field, String expression) {
		return add("compute_field", Map.of("field", field, "expression", expression));
	}

	/**
	 * Adds a {@code split} whose records are the elements alone.
	 * @param field the array
	 * @return this builder
	 */
	public JsonChainBuilder split(String field) {
		return add("split", Map.of("field", field));
	}

	/**
	 * Adds a {@code split} whose records have one element in place of the array.
	 * @param field the array
	 * @param target where each record has its element
	 * @return this builder
	 */
	public JsonChainBuilder split(String field, String target) {
		return add("split", Map.of("field", field, "target_field", target));
	}

	/**
	 * Adds a {@code lookup}.
	 * @param table the name of a {@code LookupTable} bean, or one that is given to
	 * {@link JsonChain#withLookup}
	 * @param source the field that holds the key
	 * @param target where the row goes
	 * @return this builder
	 */
	public JsonChainBuilder lookup(String table, String source, String target) {
		return add("lookup", Map.of("table", table, "source_field", source, "target_field", target));
	}

	/**
	 * Compiles the chain.
	 * @return the chain
	 * @throws TemplateException for the first mistake, naming its processor
	 */
	public JsonChain build() {
		Declarations declared = new Declarations();
		Stage first = stage(0, new ArrayList<>(), declared);
		declared.leaks.refuseUnmaskedCopies();
		return new JsonChain(first, declared);
	}

	/** Compiles the entries from an index on, behind the processors that it is given. */
	private Stage stage(int firstEntry, List<Processor> processors, Declarations declared) {
		int next = firstEntry;
		while (next < this.entries.size() && declared.split == null) {
			processors.add(compile("processor " + (next + 1), this.entries.get(next), declared));
			next++;
		}
		if (!declared.conflicts.isUsed()) {
			processors.add(create("the copy", BuiltInGenerators.COPY_INPUT, new Options(Map.of()), declared));
		}
		ThreadLocal<RecordEditor> editors = declared.fields.editors();
		Split split = declared.split;
		return new Stage(processors, editors, split, (next == this.entries.size()) ? null
				: stage(next, new ArrayList<>(List.of(declared.startAfterSplit())), declared));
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
			Processor processor = setup.forEachElement(() -> generate(generator, setup));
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
