package dev.sluice.flow;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import dev.sluice.flow.Plan.Link;
import dev.sluice.internal.Require;

/**
 * A source, its steps and its destinations, ready to run. Immutable and thread-safe: each
 * setting gives a new network, and a network may run any number of times.
 */
public class Network {

	private final Source<?> source;

	private final List<Link> links;

	private final List<Consumer<NetworkSettings>> choices;

	Network(Source<?> source, List<Link> links, List<Consumer<NetworkSettings>> choices) {
		this.source = source;
		this.links = links;
		this.choices = choices;
	}

	Network(Network other) {
		this(other.source, other.links, other.choices);
	}

	/**
	 * Joins another branch of the same source. The source is read once, and steps that
	 * both branches share run once.
	 * @param other the other branch, whose settings win over this one's
	 * @return both together
	 */
	public final Network and(Network other) {
		if (other.source != this.source) {
			throw new IllegalArgumentException("A network has one source, but these branches start at two: "
					+ this.source.name() + " and " + other.source.name() + ". Run each as a network of its own.");
		}
		return new Network(this.source, join(this.links, other.links), join(this.choices, other.choices));
	}

	/**
	 * Names runs in logs, metrics and health.
	 * @param name the name; by default the source's
	 * @return the changed network
	 */
	public final Network named(String name) {
		Require.text(name, "name");
		return with((settings) -> settings.name = name);
	}

	/**
	 * Calls steps and serdes from several threads. They must then be thread-safe.
	 * @param workers how many; by default one
	 * @return the changed network
	 */
	public final Network workers(int workers) {
		Require.positive(workers, "workers");
		return with((settings) -> settings.workers = workers);
	}

	public final Network ordering(Ordering ordering) {
		return with((settings) -> settings.ordering = ordering);
	}

	public final Network onError(ErrorPolicy policy) {
		return with((settings) -> settings.policy = policy);
	}

	public final Network listener(RunListener listener) {
		return with((settings) -> settings.listeners.add(listener));
	}

	public final Network threadFactory(ThreadFactory workers) {
		return with((settings) -> settings.threadFactory = workers);
	}

	/**
	 * Bounds the records that are read and not yet finished. Reading pauses at either
	 * bound.
	 * @param records by default 50,000
	 * @param bytes their size as read, by default 32 MiB. Rows that are larger than their
	 * records may hold as much again while they wait to be written.
	 * @return the changed network
	 */
	public final Network buffer(int records, long bytes) {
		Require.positive(records, "records");
		Require.positive(bytes, "bytes");
		return with((settings) -> {
			settings.bufferRecords = records;
			settings.bufferBytes = bytes;
		});
	}

	/**
	 * Sets the first bound of {@link #buffer(int, long)} alone.
	 * @param records by default 50,000
	 * @return the changed network
	 */
	public final Network buffer(int records) {
		Require.positive(records, "records");
		return with((settings) -> settings.bufferRecords = records);
	}

	/**
	 * Bounds the records that wait for a worker. Higher values add garbage collection,
	 * not throughput.
	 * @param records reading pauses while so many are ready; by default 5,000
	 * @return the changed network
	 */
	public final Network readAhead(int records) {
		Require.positive(records, "records");
		return with((settings) -> settings.readAhead = records);
	}

	/**
	 * Sets how often offsets, or a stream's transaction, are committed.
	 * @param interval by default one second
	 * @return the changed network
	 */
	public final Network commitInterval(Duration interval) {
		Duration checked = Require.positive(interval, "interval");
		return with((settings) -> settings.commitInterval = checked);
	}

	/**
	 * Sets how long an ending run waits for records that were begun. Those that take
	 * longer are interrupted and stay uncommitted.
	 * @param timeout by default 20 seconds
	 * @return the changed network
	 */
	public final Network shutdownTimeout(Duration timeout) {
		Duration checked = Require.positive(timeout, "timeout");
		return with((settings) -> settings.shutdownTimeout = checked);
	}

	/**
	 * Sets how long a step, serde or sink is retried during an outage before other
	 * records are tried. If they fail too, a bounded run fails, and a stream reports the
	 * outage and keeps trying.
	 * @param timeout by default 30 seconds
	 * @return the changed network
	 * @see OutageException
	 */
	public final Network outageTimeout(Duration timeout) {
		Duration checked = Require.notNegative(timeout, "timeout");
		return with((settings) -> settings.outageTimeout = checked);
	}

	/**
	 * Ends each run after so many records, whatever its source is. A source's own limit
	 * holds too.
	 * @param records by default there is no limit
	 * @return the changed network
	 */
	public final Network limit(long records) {
		Require.positive(records, "records");
		return with((settings) -> settings.limit = records);
	}

	/**
	 * Has a stream keep trying if its brokers or its database do not answer when it
	 * starts, as it does when they go away later. Without this such a stream fails. The
	 * streams that Spring starts have it.
	 * @return the changed network
	 */
	public final Network waitForBrokers() {
		return with((settings) -> settings.waitsForBrokers = true);
	}

	/**
	 * Insists on a guarantee. A run that could not give it fails before it reads, and
	 * says what stands in the way.
	 * @param delivery the weakest delivery that will do
	 * @return the changed network
	 */
	public final Network require(Delivery delivery) {
		return with((settings) -> settings.required = delivery);
	}

	/**
	 * Chooses who owns the runs.
	 * @param runtime by default that of the source or of a destination, or else
	 * {@link SluiceRuntime#current()}
	 * @return the changed network
	 */
	public final Network runtime(SluiceRuntime runtime) {
		return with((settings) -> settings.runtime = runtime);
	}

	/**
	 * Changes the error policy that the network has so far.
	 * @param change gives the new policy
	 * @return the changed network
	 */
	public final Network adjustErrorPolicy(UnaryOperator<ErrorPolicy> change) {
		return with((settings) -> settings.policy = change.apply(settings.policy));
	}

	/**
	 * Reads up to the source's limit or present end, writes, commits and returns.
	 * Interrupting the caller cancels the run.
	 * @return what the run did
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult execute() {
		checkCaller();
		return submit().await();
	}

	/**
	 * Does what {@link #execute()} does, in the background.
	 * @return the run
	 */
	public final Run submit() {
		return start(Plan.Mode.RUN);
	}

	/**
	 * Starts a stream, which goes on until it is closed, fails, or reaches the source's
	 * limit, {@code until} or last row. It keeps the JVM alive.
	 * @return the run
	 */
	public final Run start() {
		return start(Plan.Mode.STREAM);
	}

	/**
	 * Starts a series, for many small runs from a topic. Most of a small run's time goes
	 * to connecting and joining the group, which a series does only in its first.
	 * @return the series, which the caller closes
	 */
	public final RunSeries open() {
		return new RunSeries(plan(Plan.Mode.RUN), this::checkCaller);
	}

	/**
	 * Reads what {@link #execute()} would read and runs the steps on it, but opens no
	 * destination, and creates and commits nothing. It does not join the source's group.
	 * @return what a real run would have done, if its destinations took every row
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult dryRun() {
		return start(Plan.Mode.DRY_RUN).await();
	}

	/**
	 * Does what {@link #dryRun()} does, and shows the rows.
	 * @param destination takes the rows of all links in place of their own destinations,
	 * and so must suit their types
	 * @return what a real run would have done
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult dryRun(Destination<?> destination) {
		destination.checkCaller();
		return with((settings) -> settings.preview = destination).dryRun();
	}

	/**
	 * Executes this network on every record of a period, wherever it is in the source. It
	 * neither joins the source's group nor reads or moves its position, so it can run
	 * beside a stream. The source's own limit, {@code from} and {@code until} do not
	 * apply.
	 * @param from the earliest time to read
	 * @param until the first time not to read
	 * @return what the run did
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult backfill(Instant from, Instant until) {
		Require.before(from, until);
		return execute(Plan.Mode.BACKFILL, (source) -> source.between(from, until));
	}

	/**
	 * Moves the source's position to its first record of a time or later, wherever that
	 * position is kept. No record is read.
	 * @param time where the next run starts
	 * @return a result whose {@link RunResult#remaining()} says how much is now to read
	 * @throws SluiceException if the source's group is at work
	 */
	public final RunResult rewind(Instant time) {
		Objects.requireNonNull(time, "time");
		return execute(Plan.Mode.REWIND, (source) -> source.rewoundTo(time));
	}

	/**
	 * Lists the source's dead letters that have not been replayed, and changes nothing. A
	 * long list holds only some of its letters in memory, and fetches the others as you
	 * iterate.
	 * @return the letters, in the order in which a replay takes them
	 * @throws SluiceException if they cannot be read
	 */
	public final List<DeadLetter> deadLetters() {
		return deadLetters(Integer.MAX_VALUE);
	}

	/**
	 * Lists the first of the {@link #deadLetters() pending letters}.
	 * @param limit how many at most
	 * @return the letters
	 */
	public final List<DeadLetter> deadLetters(int limit) {
		Require.positive(limit, "limit");
		String topic = settings().deadLetterTopic(this.source);
		return Engine.installed()
			.pendingLetters(
					settings().toPlan(this.source, this.source.deadLetters(topic), this.links, Plan.Mode.DRY_RUN),
					limit);
	}

	/**
	 * Executes this network on the source's pending dead letters, with their original
	 * keys and headers, up to the limit. Under {@link ErrorPolicy#deadLetter()} those
	 * that fail again are left for the next replay. A letter from a compacted topic is
	 * not applied if its key has a later record.
	 * @return what the run did
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult replay() {
		return execute(Plan.Mode.REPLAY, (source) -> source.deadLetters(settings().deadLetterTopic(source)));
	}

	/**
	 * Does what {@link #replay()} does for some letters. The others stay pending, with
	 * the reason that they had.
	 * @param chosen is asked about each pending letter, on the run's thread
	 * @return what the run did
	 * @throws SluiceException if it failed or was cancelled
	 */
	public final RunResult replay(Predicate<? super DeadLetter> chosen) {
		Objects.requireNonNull(chosen, "chosen");
		return execute(Plan.Mode.REPLAY, (source) -> source.deadLetters(settings().deadLetterTopic(source), chosen));
	}

	private RunResult execute(Plan.Mode mode, Function<Source<?>, Source<?>> read) {
		checkCaller();
		return start(settings().toPlan(this.source, read.apply(this.source), this.links, mode)).await();
	}

	private void checkCaller() {
		this.links.forEach((link) -> link.destination().checkCaller());
		Optional.ofNullable(settings().policy.deadLetterDestination()).ifPresent(Destination::checkCaller);
	}

	private Run start(Plan.Mode mode) {
		return start(plan(mode));
	}

	private static Run start(Plan plan) {
		return Engine.installed().start(plan, plan.runtime()::add);
	}

	final Plan plan(Plan.Mode mode) {
		return settings().toPlan(this.source, this.source, this.links, mode);
	}

	private NetworkSettings settings() {
		NetworkSettings settings = new NetworkSettings();
		this.choices.forEach((choice) -> choice.accept(settings));
		return settings;
	}

	private Network with(Consumer<NetworkSettings> choice) {
		return new Network(this.source, this.links, join(this.choices, List.of(choice)));
	}

	private static <E> List<E> join(List<E> first, List<E> second) {
		return Stream.concat(first.stream(), second.stream()).distinct().toList();
	}

}
