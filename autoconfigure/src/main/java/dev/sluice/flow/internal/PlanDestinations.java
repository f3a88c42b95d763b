package dev.sluice.flow.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;

/**
 * What can be told of a plan's destinations without opening them.
 */
final class PlanDestinations {

	private PlanDestinations() {
	}

	/** Gives the first destination on each resource, in the order of opening. */
	static Map<Object, DestinationConnector<?>> byResource(Plan plan) {
		Map<Object, DestinationConnector<?>> connectors = new LinkedHashMap<>();
		Stream.concat(plan.destinations().stream(), Stream.ofNullable(plan.deadLetters().get()))
			.map(Connectors::of)
			.forEach((connector) -> connectors.putIfAbsent(connector.resource(), connector));
		return connectors;
	}

	/** Says whether there are destinations, and the lanes do all of their writing. */
	static boolean areWrittenByLanes(Plan plan) {
		return !plan.destinations().isEmpty()
				&& plan.destinations().stream().map(Connectors::of).noneMatch(DestinationConnector::writesInBackground);
	}

	/**
	 * Finds where a real run would keep a source's positions. As in the
	 * {@link Checkpointer}, that is the last store of the highest rank.
	 */
	static @Nullable StoredPositions storedPositions(Plan plan, Reader<?, ?> source) {
		return (source.groupId() == null) ? null
				: byResource(plan).values()
					.stream()
					.map((destination) -> destination.storedPositions(source))
					.filter(Objects::nonNull)
					.reduce((earlier, later) -> (earlier.rank() > later.rank()) ? earlier : later)
					.orElse(null);
	}

}
