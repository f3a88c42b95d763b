package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.ManagedStep;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;

/**
 * Processors compiled into one pass over a record's bytes. Immutable, and as thread-safe
 * as its processors; the built-in ones are.
 * <p>
 * The output starts empty, and is the text {@code null} if nothing is written to it. But
 * a chain in which no processor can write, one that only filters for instance, passes its
 * input on. A record that is not valid JSON, in any part, reaches no processor.
 */
public final class JsonChain {

	/** The size of the largest record that a chain accepts. */
	public static final int MAX_RECORD_BYTES = 64 << 20;

	private final Stage first;

	private final Set<String> topics;

	private final List<JsonPath> editedInputPaths;

	private final boolean setsKey;

	private final boolean threadSafe;

	private final Set<String> lookupTables;

	private final Map<String, Function<String, Optional<byte[]>>> lookups;

	JsonChain(Stage first, Declarations declared) {
		this.first = first;
		this.topics = Collections.unmodifiableSet(declared.topics);
		this.editedInputPaths = declared.leaks.editedInputPaths();
		this.setsKey = declared.setsKey;
		this.threadSafe = declared.threadSafe;
		this.lookupTables = Collections.unmodifiableSet(declared.lookupTables);
		this.lookups = Map.of();
	}

	private JsonChain(JsonChain other, Stage first, boolean setsKey,
			Map<String, Function<String, Optional<byte[]>>> lookups) {
		this.first = first;
		this.topics = other.topics;
		this.editedInputPaths = other.editedInputPaths;
		this.setsKey = setsKey;
		this.threadSafe = other.threadSafe;
		this.lookupTables = other.lookupTables;
		this.lookups = lookups;
	}

	public static JsonChainBuilder builder() {
		return new JsonChainBuilder();
	}

	/**
	 * Gives each record the key {@code topic:partition@offset(timestampMs)}, unless a
	 * processor sets another.
	 * @return the changed chain
	 */
	public JsonChain withKeyFromOrigin() {
		return new JsonChain(this, this.first.startingWith((record) -> {
			Origin origin = record.message().origin();
			record.setKey(origin.topic() + ":" + origin.partition() + "@" + origin.offset() + "("
					+ record.message().timestamp() + ")");
		}), true, this.lookups);
	}

	/**
	 * Lists the tables that its {@code lookup} processors name.
	 * @return their names
	 */
	public Set<String> lookupTables() {
		return this.lookupTables;
	}

	/**
	 * Lists the tables that it has not been given yet.
	 * @return their names
	 */
	public List<String> missingLookupTables() {
		return this.lookupTables.stream().filter((table) -> !this.lookups.containsKey(table)).toList();
	}

	/**
	 * Gives the {@code lookup} processors one of their tables, whose rows the
	 * application's mapper turns into JSON. A row of {@code byte[]} is JSON already.
	 * @param table the name that they use
	 * @param rows finds the row of a key, as {@code lookupTable::get} does. Several
	 * threads call it at once. It throws an {@link dev.sluice.flow.OutageException} while
	 * it cannot answer.
	 * @return the changed chain
	 */
	public JsonChain withLookup(String table, Function<String, ? extends Optional<?>> rows) {
		if (!this.lookupTables.contains(table)) {
			throw new TemplateException("no processor looks up in the table " + table,
					"Name one of " + this.lookupTables);
		}
		Map<String, Function<String, Optional<byte[]>>> all = new HashMap<>(this.lookups);
		Function<Object, byte[]> encoder = Lookup.encoder();
		all.put(table, (key) -> rows.apply(key).map(encoder));
		return new JsonChain(this, this.first, this.setsKey, all);
	}

	/**
	 * Processes one text.
	 * @param json the input
	 * @return the output, or empty if the record is dropped
	 * @throws JsonRecordException if the chain cannot process it
	 * @throws TemplateException if the chain splits, which needs {@link #processAll}
	 */
	public Optional<String> process(String json) {
		if (this.first.splits()) {
			throw new TemplateException("a chain that splits has no single output", "Call processAll");
		}
		return processAll(json).stream().findFirst();
	}

	/**
	 * Processes one text with a chain that may split it.
	 * @param json the input
	 * @return the outputs, in order
	 * @throws JsonRecordException if the chain cannot process it, or any of its elements
	 */
	public List<String> processAll(String json) {
		refuseMissingTables();
		List<String> outputs = new ArrayList<>();
		run(Message.of(json.getBytes(StandardCharsets.UTF_8)),
				(record, output) -> outputs.add(new String(output, StandardCharsets.UTF_8)));
		return outputs;
	}

	/**
	 * Returns this chain as a step for rows of raw bytes, which is the quickest.
	 * Tombstones pass it unchanged, unless it sets keys.
	 * @return the step
	 * @throws TemplateException if the chain routes, which only a {@link JsonStream} can
	 */
	public MessageStep<byte[], byte[]> step() {
		refuseRoutes();
		return new ChainStep<>(Function.identity(), (record, output) -> output);
	}

	/**
	 * Returns this chain as a step for typed rows or trees, which the application's
	 * mapper turns into JSON and back. A run fails if an edit's path spells a property
	 * differently than that mapper.
	 * @param <T> the rows that it takes
	 * @param <R> the rows that it gives
	 * @param from their class
	 * @param to their class
	 * @return the step
	 */
	public <T, R> MessageStep<T, R> step(Class<T> from, Class<R> to) {
		refuseRoutes();
		refuseMissingTables();
		return new TypedStep<>(from, to);
	}

	public <T, R> MessageStep<T, R> step(JsonCodec<T> from, JsonCodec<R> to) {
		refuseRoutes();
		return new ChainStep<>((message) -> message.withValue(from.write(message.value())), (record, output) -> {
			R row = to.read(output);
			if (row == null) {
				throw new JsonRecordException("The processors wrote nothing, so there is no row to pass on");
			}
			return row;
		});
	}

	/**
	 * Checks the paths of edits, for a caller that turns typed rows into JSON itself.
	 * @param rows the class of the rows
	 * @param mapping writes them
	 * @throws dev.sluice.flow.SluiceException if a path spells a property differently
	 * than the mapper does
	 */
	public void checkPaths(Class<?> rows, JsonMapping mapping) {
		this.editedInputPaths.forEach((path) -> PropertyNameCheck.check(path, rows, mapping));
	}

	MessageStep<byte[], RoutedOutput> routingStep() {
		return new ChainStep<>(Function.identity(), JsonRecord::routed);
	}

	Set<String> topics() {
		return this.topics;
	}

	boolean setsKey() {
		return this.setsKey;
	}

	Optional<byte[]> lookUp(String table, String key) {
		return Objects.requireNonNull(this.lookups.get(table)).apply(key);
	}

	private void refuseMissingTables() {
		if (this.lookups.size() < this.lookupTables.size()) {
			throw new TemplateException(
					"a chain looks up in " + missingLookupTables() + ", which it has not been given",
					"Call withLookup(name, table::get) on the chain");
		}
	}

	private void refuseRoutes() {
		if (!this.topics.isEmpty()) {
			throw new TemplateException("a chain that routes to " + this.topics + " is used as a plain step",
					"Put it in a JsonStream, or branch with when() after the step");
		}
	}

	private void run(Message<byte[]> message, BiConsumer<JsonRecord, byte[]> outputs) {
		this.first.run(new JsonRecord(message, this.first.editor(), this), outputs);
	}

	/** A step whose mapper is not known until a run opens it. */
	private final class TypedStep<T, R> implements ManagedStep<T, R> {

		private final Class<T> from;

		private final Class<R> to;

		private final Map<JsonMapping, MessageStep<T, R>> byMapping = new ConcurrentHashMap<>();

		TypedStep(Class<T> from, Class<R> to) {
			this.from = from;
			this.to = to;
		}

		@Override
		public ManagedStep<T, R> open(RunContext context) {
			return using(context.mapping())::apply;
		}

		@Override
		public void apply(Message<T> message, Consumer<Message<R>> next) {
			using(SluiceRuntime.current().mapping()).apply(message, next);
		}

		@Override
		public boolean concurrent() {
			return JsonChain.this.threadSafe;
		}

		private MessageStep<T, R> using(JsonMapping mapping) {
			return this.byMapping.computeIfAbsent(mapping, (key) -> {
				checkPaths(this.from, mapping);
				return step(mapping.codec(this.from), mapping.codec(this.to));
			});
		}

	}

	private final class ChainStep<T, R> implements MessageStep<T, R> {

		private final Function<Message<T>, Message<byte[]>> input;

		private final BiFunction<JsonRecord, byte[], R> output;

		ChainStep(Function<Message<T>, Message<byte[]>> input, BiFunction<JsonRecord, byte[], R> output) {
			refuseMissingTables();
			this.input = input;
			this.output = output;
		}

		@Override
		public void apply(Message<T> message, Consumer<Message<R>> next) {
			if (message.isTombstone() && !JsonChain.this.setsKey) {
				next.accept(message.asTombstone());
				return;
			}
			// Reading a tombstone's value makes the engine skip and count it.
			run(this.input.apply(message),
					(record, output) -> next.accept(record.envelope().withValue(this.output.apply(record, output))));
		}

		@Override
		public boolean concurrent() {
			return JsonChain.this.threadSafe;
		}

	}

}
