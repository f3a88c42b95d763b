package dev.sluice.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.HoldingStep;
import dev.sluice.flow.spi.ManagedStep;
import dev.sluice.flow.spi.RunContext;

/** The step that docs/connectors.md shows. It looks up all rows that it holds at once. */
final class BulkLookup implements HoldingStep<String, String> {

	private final UnaryOperator<List<String>> lookup;

	private final BlockingQueue<Held> held = new LinkedBlockingQueue<>();

	BulkLookup(UnaryOperator<List<String>> lookup) {
		this.lookup = lookup;
	}

	@Override
	public ManagedStep<String, String> open(RunContext context) {
		return new BulkLookup(this.lookup);
	}

	@Override
	public CompletionStage<List<Message<String>>> hold(Message<String> message) {
		Held entry = new Held(message, message.value(), new CompletableFuture<>());
		this.held.add(entry);
		return entry.result();
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored") // Each held message gets the outcome.
	public void flush() {
		List<Held> batch = new ArrayList<>();
		if (this.held.drainTo(batch) > 0) {
			CompletableFuture<List<String>> found = CompletableFuture
				.supplyAsync(() -> this.lookup.apply(batch.stream().map(Held::row).toList()));
			IntStream.range(0, batch.size()).forEach((i) -> batch.get(i).completeWith(found, i));
		}
	}

	private record Held(Message<String> message, String row, CompletableFuture<List<Message<String>>> result) {

		@SuppressWarnings("FutureReturnValueIgnored") // The result gets every outcome.
		void completeWith(CompletableFuture<List<String>> found, int index) {
			found.thenApply((rows) -> List.of(this.message.withValue(rows.get(index))))
				.whenComplete((messages, failure) -> {
					if (failure != null) {
						this.result.completeExceptionally(failure);
					}
					else {
						this.result.complete(messages);
					}
				});
		}

	}

}
