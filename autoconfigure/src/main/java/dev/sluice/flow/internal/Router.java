package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

import dev.sluice.flow.Destination;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.flow.spi.Writer;

/**
 * Wires a plan's links into one tree of nodes, in which a shared step stands once.
 */
final class Router {

	private final Function<Destination<?>, Writer<Object>> writers;

	private final RunContext context;

	private Router(RunContext context, Function<Destination<?>, Writer<Object>> writers) {
		this.writers = writers;
		this.context = context;
	}

	static Node wire(RunContext context, List<Link> links, Function<Destination<?>, Writer<Object>> writers) {
		return new Router(context, writers).fork(links, 0);
	}

	/** Wires what follows the first {@code depth} steps, which the links share. */
	private Node fork(List<Link> links, int depth) {
		List<Node> always = new ArrayList<>();
		Map<Step, List<Link>> onward = new LinkedHashMap<>();
		for (Link link : links) {
			if (link.path().size() == depth) {
				always.add(leaf(link.destination()));
			}
			else {
				onward.computeIfAbsent(link.path().get(depth), (step) -> new ArrayList<>()).add(link);
			}
		}
		List<Choice> choices = new ArrayList<>();
		List<Node> otherwise = new ArrayList<>();
		onward.forEach((step, sharing) -> {
			Node node = step.open(this.context).before(fork(sharing, depth + 1));
			if (!(step instanceof Branch branch)) {
				always.add(node);
			}
			else if (branch.condition != null) {
				choices.add(new Choice(branch.condition, node));
			}
			else {
				otherwise.add(node);
			}
		});
		return (always.size() == 1 && choices.isEmpty() && otherwise.isEmpty()) ? always.get(0)
				: new Fork(always, choices, otherwise);
	}

	private Node leaf(Destination<?> destination) {
		if (destination instanceof Discard) {
			return (message, item) -> item.filtered += message.isTombstone() ? 0 : 1;
		}
		Writer<Object> writer = this.writers.apply(destination);
		return (message, item) -> {
			Output output = writer.prepare(message, item.record());
			if (output == null) {
				item.skipped++;
			}
			else {
				item.stage(output);
			}
		};
	}

	private record Choice(Predicate<Message<Object>> condition, Node node) {

	}

	private record Fork(List<Node> always, List<Choice> choices, List<Node> otherwise) implements Node {

		@Override
		public void accept(Message<Object> message, Item item) {
			// The row that a tombstone deletes may have gone down any branch.
			boolean tombstone = message.isTombstone();
			boolean matched = false;
			for (Node node : this.always) {
				node.accept(message, item);
			}
			for (Choice choice : this.choices) {
				if (tombstone || choice.condition().test(message)) {
					matched = !tombstone;
					choice.node().accept(message, item);
				}
			}
			if (matched) {
				return;
			}
			if (!tombstone && this.always.isEmpty() && this.otherwise.isEmpty()) {
				throw new InvalidRowException(
						"The row matches no link. Add a link for it, otherwise(destination) or discardUnmatched()");
			}
			for (Node node : this.otherwise) {
				node.accept(message, item);
			}
		}

	}

}
