package dev.sluice.flow.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Reader;

/**
 * Takes one record through decoding, the steps and encoding, and starts its writes.
 */
final class Processor {

	private final RunSettings settings;

	private final Reader<Object, Object> reader;

	private final Node steps;

	private final Halt halt;

	private final Map<Origin, Throwable> refused;

	Processor(RunSettings settings, Reader<Object, Object> reader, Node steps, Halt halt, Map<Origin, Throwable> refused) {
this.refused = refused;
		this.settings = settings;
		this.reader = reader;
		this.steps = steps;
		this.halt = halt;
	}

	/** Does work that has no effects, before the record's turn. */
	void workAhead(Item item, Item.Stage upTo) {
		try {
			decode(item);
			if (upTo == Item.Stage.STEPPED) {
				step(item);
			}
		}
		catch (Throwable ex) {
			item.fault = ex;
		}
	}

	/** Claims a record, unless it was given back or comes after a failed one. */
	boolean begin(Item item) {
		if (this.halt.allows(item.sequence)) {
			return item.begin();
		}
		item.giveBack();
		return false;
	}

	/**
	 * Goes on with a record that was begun.
	 * @return the calls to wait for before going on again, or {@code null} if the lane is
	 * done with it
	 */
	@Nullable CompletableFuture<?> advance(Item item) {
		while (true) {
			Throwable fault = this.refused.getOrDefault(item.origin, item.fault);
			if (fault == null) {
				try {
					decode(item);
					step(item);
				}
				catch (Throwable ex) {
					fault = ex;
				}
			}
			if (fault == null) {
				if (item.continuations != null) {
					return callsOf(item.continuations);
				}
				item.writeOutputs();
				break;
			}
			if (!recover(item, Faults.unwrap(fault))) {
				break;
			}
		}
		item.release();
		return null;
	}

	private void decode(Item item) {
		if (item.stage == Item.Stage.READ) {
			item.decoded = this.reader.decode(item.record());
			item.stage = Item.Stage.DECODED;
		}
	}

	private void step(Item item) {
		List<Item.Continuation> completed = item.continuations;
		if (completed != null) {
			item.continuations = null;
			completed.forEach((continuation) -> continuation.rest().run());
		}
		else if (item.stage == Item.Stage.DECODED) {
			Message<Object> message = item.decoded;
			item.decoded = null;
			item.stage = Item.Stage.STEPPED;
			if (message == null) {
				item.skipped++;
			}
			else {
				this.steps.accept(message, item);
			}
		}
	}

	private static CompletableFuture<?> callsOf(List<Item.Continuation> continuations) {
		return (continuations.size() == 1) ? continuations.get(0).call() : CompletableFuture
			.allOf(continuations.stream().map(Item.Continuation::call).toArray(CompletableFuture<?>[]::new));
	}

	/** Says whether to try the record again, and else deals with its failure. */
	private boolean recover(Item item, Throwable fault) {
		boolean inSteps = item.stage == Item.Stage.STEPPED;
		item.reset();
		if (item.retries == null) {
			item.retries = new Retries(this.settings, this.halt);
		}
		try {
			if (item.retries.awaitNext(fault, inSteps, item.origin)) {
				return true;
			}
			item.slice.badRecords.handle(item, fault, true);
		}
		catch (RuntimeException | Error ex) {
			item.spoil(Faults.asFailure(ex));
		}
		return false;
	}

}
