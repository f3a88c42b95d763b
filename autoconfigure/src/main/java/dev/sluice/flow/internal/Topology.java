package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.sluice.flow.BatchStep;
import dev.sluice.flow.Destination;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Plan;
import dev.sluice.flow.Plan.Link;
import dev.sluice.flow.Plan.Step;
import dev.sluice.flow.Throttle;
import dev.sluice.flow.spi.HoldingStep;
import dev.sluice.flow.spi.ManagedStep;
import dev.sluice.flow.spi.Participant;

/**
 * Wires a plan's links into one tree of nodes, in which a shared step stands once.
 */
final class Topology {

	private final SessionContext context;

	private final Evidence evidence;

	private final Function<Destination<?>, Node> leaves;

	private final Consumer<Participant> openedSteps;

	private final Throttles throttles;

	private final List<BatchNode> batchNodes = new ArrayList<>();

	private int steps;

	Topology(SessionContext context, Evidence evidence, Function<Destination<?>, Node> leaves,
			Consumer<Participant> openedSteps, Throttles throttles) {
		this.throttles = throttles;
		this.context = context;
		this.evidence = evidence;
		this.leaves = leaves;
		this.openedSteps = openedSteps;
	}

	static Stream<Step> stepsOf(Plan plan) {
		return plan.links().stream().flatMap((link) -> link.steps().stream());
	}

	/** Says whether a step may run for any records at once, without workers. */
	static boolean isConcurrent(Step step) {
		return step instanceof Step.Otherwise
				|| (step instanceof Step.Through<?, ?> through && through.step().concurrent());
	}

	static boolean isAsync(Step step) {
		return step instanceof Step.MapAsync
				|| (step instanceof Step.Through<?, ?> through && through.step() instanceof HoldingStep);
	}

	/** Gives the batch steps that were wired, each before those that follow it. */
	List<BatchNode> batchNodes() {
		return this.batchNodes;
	}

	static boolean isBatch(Step step) {
		return step instanceof Step.Through<?, ?> through && through.step() instanceof BatchStep;
	}

	/** Wires what follows the first {@code depth} steps, which the links share. */
	Node wire(List<Link> links, int depth) {
		List<Node> always = new ArrayList<>();
		List<Branch> branches = new ArrayList<>();
		List<Node> otherwise = new ArrayList<>();
		List<List<Link>> onward = new ArrayList<>();
		IdentityHashMap<Step, List<Link>> byStep = new IdentityHashMap<>();
		for (Link link : links) {
			if (link.steps().size() == depth) {
				always.add(this.leaves.apply(link.destination()));
				continue;
			}
			List<Link> sharing = byStep.computeIfAbsent(link.steps().get(depth), (step) -> new ArrayList<>());
			if (sharing.isEmpty()) {
				onward.add(sharing);
			}
			sharing.add(link);
		}
		for (List<Link> sharing : onward) {
			Step step = sharing.get(0).steps().get(depth);
			String name = "step " + ++this.steps;
			Node next = wire(sharing, depth + 1);
			if (step instanceof Step.When<?> when) {
				branches.add(branch(when, this.evidence.addStepSite(name), next));
			}
			else if (step instanceof Step.Otherwise) {
				otherwise.add(next);
			}
			else {
				always.add(node(step, name, next));
			}
		}
		return (always.size() == 1 && branches.isEmpty() && otherwise.isEmpty()) ? always.get(0)
				: new Fork(always, branches, otherwise);
	}

	private static <T> Branch branch(Step.When<T> when, int site, Node next) {
		return new Branch((message, attempt) -> StepNodes.test(when.predicate(), site, message, attempt), next);
	}

	private Node node(Step step, String name, Node next) {
		int site = this.evidence.addStepSite(name);
		if (step instanceof Step.Filter<?> filter) {
			return StepNodes.filter(filter, site, next);
		}
		if (step instanceof Step.MapRow<?> map) {
			return StepNodes.map(map, site, next);
		}
		if (step instanceof Step.FlatMap<?> flatMap) {
			return StepNodes.flatMap(flatMap, site, next);
		}
		if (step instanceof Step.MapAsync<?> async) {
			return AsyncNodes.mapAsync(async, site, this.context.sessionThreads(), next);
		}
		if (step instanceof Step.Through<?, ?> through && through.step() instanceof Throttle<?> throttle) {
			return this.throttles.node(throttle, site, next);
		}
		if (step instanceof Step.Through<?, ?> through && through.step() instanceof BatchStep<?, ?> batch) {
			this.batchNodes.add(0, new BatchNode(batch, site, next));
			return this.batchNodes.get(0);
		}
		StepNodes.MessageSites sites = new StepNodes.MessageSites(site,
				this.evidence.addStepSite(name + ", with tombstones"));
		if (step instanceof Step.MapMessage<?, ?> map) {
			return StepNodes.mapMessage(map, sites, next);
		}
		return through(((Step.Through<?, ?>) step).step(), sites, next);
	}

	private <T, R> Node through(MessageStep<T, R> step, StepNodes.MessageSites sites, Node next) {
		if (!(step instanceof ManagedStep<T, R> managed)) {
			return StepNodes.through(step, sites, next);
		}
		ManagedStep<T, R> opened = managed.open(this.context);
		this.openedSteps.accept(opened);
		return (step instanceof HoldingStep && opened instanceof HoldingStep<T, R> holding)
				? AsyncNodes.hold(holding, sites, next) : StepNodes.through(opened, sites, next);
	}

	private record Branch(BiPredicate<Message<Object>, Attempt> condition, Node node) {
	}

	private record Fork(List<Node> always, List<Branch> branches, List<Node> otherwise) implements Node {

		@Override
		public void accept(Message<Object> message, Attempt attempt) {
			// The row that a tombstone deletes may have gone down any branch.
			boolean tombstone = message.isTombstone();
			boolean matched = false;
			for (Node node : this.always) {
				node.accept(message, attempt);
			}
			for (Branch branch : this.branches) {
				if (tombstone || branch.condition().test(message, attempt)) {
					matched = !tombstone;
					branch.node().accept(message, attempt);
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
				node.accept(message, attempt);
			}
		}

	}

}
