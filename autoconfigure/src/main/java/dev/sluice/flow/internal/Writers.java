package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Blame;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.serde.JsonMapping;

/**
 * A session's open destinations.
 */
final class Writers implements WriteContext {

	private static final Logger logger = LoggerFactory.getLogger(Writers.class);

	private final Plan plan;

	private final @Nullable Group group;

	private final Halt halt;

	private final IdentityHashMap<Destination<?>, Writer<Object>> byDestination = new IdentityHashMap<>();

	private final List<Writer<Object>> all = new CopyOnWriteArrayList<>();

	private final List<Transaction> transactions = new ArrayList<>();

	Writers(Plan plan, @Nullable Group group, Halt halt) {
		this.plan = plan;
		this.group = group;
		this.halt = halt;
	}

	/** Opens a destination of rows, once however many links end at it. */
	Writer<Object> forRows(Destination<?> destination) {
		return this.byDestination.computeIfAbsent(destination, this::open);
	}

	/** Opens the destination of dead letters. It comes last, to join a transaction. */
	@Nullable Writer<Object> forDeadLetters() {
		ErrorPolicy policy = this.plan.settings().policy;
		if (policy.action() != ErrorPolicy.Action.DEAD_LETTER) {
			return null;
		}
		return open((policy.deadLetterDestination() != null) ? policy.deadLetterDestination()
				: this.plan.declaredSource().deadLetterDestination(policy.deadLetterTopic()));
	}

	@SuppressWarnings("unchecked") // Flow.linkTo has checked the type of the rows.
	private Writer<Object> open(Destination<?> destination) {
		Writer<Object> writer = (Writer<Object>) destination.open(this);
		this.all.add(writer);
		Transaction transaction = writer.transaction();
		if (transaction != null && !this.transactions.contains(transaction)) {
			this.transactions.add(transaction);
		}
		return writer;
	}

	Collection<Writer<Object>> ofRows() {
		return this.byDestination.values();
	}

	void flush() {
		this.all.forEach(Writer::flush);
	}

	boolean areBacklogged() {
		return this.all.stream().anyMatch(Writer::isBacklogged);
	}

	void caughtUp() {
		this.all.forEach(Writer::caughtUp);
	}

	@Override
	public String runName() {
		return this.plan.settings().name;
	}

	@Override
	public boolean bounded() {
		return this.plan.bounded();
	}

	@Override
	public boolean toleratesBadRecords() {
		return this.plan.settings().policy.action() != ErrorPolicy.Action.FAIL;
	}

	@Override
	public @Nullable Group group() {
		return this.group;
	}

	@Override
	public List<Transaction> transactions() {
		return List.copyOf(this.transactions);
	}

	@Override
	public @Nullable Throwable tryThroughOutages(Call call) {
		Retries retries = null;
		while (true) {
			try {
				call.run();
				return null;
			}
			catch (Throwable ex) {
				retries = (retries != null) ? retries : new Retries(this.plan.settings(), this.halt);
				if (!retries.awaitNext(ex, false, "a destination")) {
					return ex;
				}
			}
		}
	}

	// In reverse, because a writer may use the client of an earlier one.
	void close() {
		for (int i = this.all.size() - 1; i >= 0; i--) {
			try {
				this.all.get(i).close();
			}
			catch (RuntimeException ex) {
				logger.warn("{}: a destination could not be closed: {}", runName(), Faults.describe(ex));
			}
		}
	}

	@Override
	public JsonMapping mapping() {
		return this.plan.mapping();
	}

	@Override
	public <S> S runState(Object key, Supplier<S> initial) {
		return this.plan.runState(key, initial);
	}

	@Override
	public Blame blame(Throwable thrown) {
		return Objects.requireNonNullElseGet(this.plan.settings().policy.blame().apply(thrown), () -> Faults.blame(thrown));
	}

	@Override
	public @Nullable Blame declaredBlame(Throwable thrown) {
		return this.plan.settings().policy.blame().apply(thrown);
	}

	@Override
	public Duration outageTimeout() {
		return this.plan.settings().outageTimeout;
	}

	@Override
	public boolean awaitEnding(Duration wait) {
		return this.halt.awaitEnding(wait);
	}

}
