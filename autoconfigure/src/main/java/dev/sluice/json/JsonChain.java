package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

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

	private final Processor[] processors;

	private final ThreadLocal<RecordEditor> editors;

	private final Set<String> topics;

	private final List<JsonPath> editedInputPaths;

	private final boolean setsKey;

	private final boolean threadSafe;

	JsonChain(List<Processor> processors, ProcessorSetup.Declarations declared) {
		PathTree paths = declared.paths.build();
		this.processors = processors.toArray(Processor[]::new);
		this.editors = ThreadLocal.withInitial(() -> new RecordEditor(paths));
		this.topics = Collections.unmodifiableSet(declared.topics);
		this.editedInputPaths = declared.leaks.editedInputPaths();
		this.setsKey = declared.setsKey;
		this.threadSafe = declared.threadSafe;
	}

	private JsonChain(Processor keySetter, JsonChain rest) {
		this.processors = Stream.concat(Stream.of(keySetter), Stream.of(rest.processors)).toArray(Processor[]::new);
		this.editors = rest.editors;
		this.topics = rest.topics;
		this.editedInputPaths = rest.editedInputPaths;
		this.setsKey = true;
		this.threadSafe = rest.threadSafe;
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
		return new JsonChain((record) -> {
			Origin origin = record.message().origin();
			record.setKey(origin.topic() + ":" + origin.partition() + "@" + origin.offset() + "("
					+ record.message().timestamp() + ")");
		}, this);
	}

	/**
	 * Processes one text.
	 * @param json the input
	 * @return the output, or empty if the record is dropped
	 * @throws JsonRecordException if the chain cannot process it
	 */
	public Optional<String> process(String json) {
		return Optional.ofNullable(run(Message.of(json.getBytes(StandardCharsets.UTF_8))))
			.map((record) -> new String(record.output(), StandardCharsets.UTF_8));
	}

	/**
	 * Returns this chain as a step for rows of raw bytes, which is the quickest.
	 * Tombstones pass it unchanged, unless it sets keys.
	 * @return the step
	 * @throws TemplateException if the chain routes, which only a {@link JsonStream} can
	 */
	public MessageStep<byte[], byte[]> step() {
		refuseRoutes();
		return new ChainStep<>(Function.identity(), JsonRecord::output);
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
		return new TypedStep<>(from, to);
	}

	public <T, R> MessageStep<T, R> step(JsonCodec<T> from, JsonCodec<R> to) {
		refuseRoutes();
		return new ChainStep<>((message) -> message.withValue(from.write(message.value())), (record) -> {
			R row = to.read(record.output());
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

	private void refuseRoutes() {
		if (!this.topics.isEmpty()) {
			throw new TemplateException("a chain that routes to " + this.topics + " is used as a plain step",
					"Put it in a JsonStream, or branch with when() after the step");
		}
	}

	private @Nullable JsonRecord run(Message<byte[]> message) {
		RecordEditor editor = this.editors.get();
		editor.load(message.value());
		JsonRecord record = new JsonRecord(message, editor, this.setsKey, this.topics);
		for (Processor processor : this.processors) {
			processor.process(record);
			if (record.isDropped()) {
				return null;
			}
		}
		return record;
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

		private final Function<JsonRecord, R> output;

		ChainStep(Function<Message<T>, Message<byte[]>> input, Function<JsonRecord, R> output) {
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
			JsonRecord record = run(this.input.apply(message));
			if (record != null) {
				next.accept(record.envelope().withValue(this.output.apply(record)));
			}
		}

		@Override
		public boolean concurrent() {
			return JsonChain.this.threadSafe;
		}

	}

}
