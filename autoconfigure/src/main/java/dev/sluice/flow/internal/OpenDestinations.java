package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * A session's destinations. They are all grouped by their resource before the first is
 * opened, and each is opened once however many links end at it.
 */
final class OpenDestinations {

	private static final Writer<Object> DROP = (message) -> Ack::written;

	private final Plan plan;

	private final SessionContext context;

	private final List<Destination<?>> destinations = new ArrayList<>();

	private final IdentityHashMap<Destination<?>, DestinationConnector<?>> connectors = new IdentityHashMap<>();

	private final IdentityHashMap<Destination<?>, Writer<Object>> writers = new IdentityHashMap<>();

	private final @Nullable Destination<?> deadLetters;

	private @Nullable Writer<Object> preview;

	OpenDestinations(Plan plan, SessionContext context) {
		this.plan = plan;
		this.context = context;
		for (Plan.Link link : plan.links()) {
			if (!(link.destination() instanceof Plan.Discard) && group(link.destination())) {
				this.destinations.add(link.destination());
			}
		}
		this.deadLetters = plan.deadLetters().get();
		if (this.deadLetters != null) {
			group(this.deadLetters);
		}
	}

	private boolean group(Destination<?> destination) {
		if (this.connectors.containsKey(destination)) {
			return false;
		}
		DestinationConnector<?> connector = this.plan.isDryRun() ? (DestinationConnector<Object>) this::openPreview
				: Connectors.of(destination);
		this.connectors.put(destination, connector);
		this.context.group(connector);
		return true;
	}

	/** Gives the one writer that takes all rows of a dry run. */
	@SuppressWarnings("unchecked") // The caller of the dry run vouches for the type.
	private Writer<Object> openPreview(WriteContext writeContext) {
		Destination<?> shown = this.plan.preview();
		if (this.preview == null && shown != null) {
			DestinationConnector<?> connector = Connectors.of(shown);
			this.context.group(connector);
			this.preview = (Writer<Object>) connector.open(writeContext);
		}
		return Objects.requireNonNullElse(this.preview, DROP);
	}

	/**
	 * Opens them all. That of the dead letters comes last, so that it can join a
	 * transaction.
	 * @return the writer of dead letters, if the policy has one
	 */
	@Nullable Writer<Object> open(Participants participants) {
		this.destinations.forEach((destination) -> this.writers.put(destination, open(destination, participants)));
		if (this.deadLetters == null) {
			return null;
		}
		return this.plan.isDryRun() ? DROP : open(this.deadLetters, participants);
	}

	private Writer<Object> open(Destination<?> destination, Participants participants) {
		return participants.addWriter(Objects.requireNonNull(this.connectors.get(destination)).open(this.context));
	}

	private String nameOf(int index) {
		Class<?> type = this.destinations.get(index).getClass();
		return "destination " + (index + 1)
				+ ((type.isSynthetic() || type.isAnonymousClass()) ? "" : " (" + type.getSimpleName() + ")");
	}

	private Writer<Object> writerOf(int index) {
		return Objects.requireNonNull(this.writers.get(this.destinations.get(index)));
	}

	Map<String, Writer<Object>> writersByName() {
		Map<String, Writer<Object>> named = new LinkedHashMap<>();
		for (int i = 0; i < this.destinations.size(); i++) {
			named.put(nameOf(i), writerOf(i));
		}
		return named;
	}

	boolean areConcurrent() {
		return this.writers.values().stream().allMatch(Writer::concurrent);
	}

	/** Gives the node at which links to each destination end. */
	Function<Destination<?>, Node> nodes(Evidence evidence, BadRecordHandler badRecords, MemoryBudget memory,
			StopSignal stop) {
		FailureClassifier classifier = new FailureClassifier(this.plan);
		IdentityHashMap<Destination<?>, Node> nodes = new IdentityHashMap<>();
		for (int i = 0; i < this.destinations.size(); i++) {
			String encoding = "the encoding for " + nameOf(i);
			nodes.put(this.destinations.get(i),
					new DestinationNode(writerOf(i),
							new StepNodes.MessageSites(evidence.addStepSite(encoding),
									evidence.addStepSite(encoding + ", with tombstones")),
							new RowWrites(nameOf(i), writerOf(i).transaction() != null, evidence, classifier,
									badRecords, memory, stop)));
		}
		return (destination) -> nodes.getOrDefault(destination, DestinationNode.DISCARD);
	}

}
