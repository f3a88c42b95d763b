package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;

/**
 * The context of a reader that only lists dead letters. That is no run: it has no steps,
 * no listeners and no thread of its own.
 */
final class ListingContext extends StandaloneContext implements ReadContext {

	private final Plan plan;

	private @Nullable StoredPositions stored;

	ListingContext(Plan plan) {
		super(plan.runtime(), List.of());
		this.plan = plan;
	}

	List<DeadLetter> pendingLetters(int limit) {
		try (Reader<?, ?> reader = Connectors.of(this.plan.source()).open(this)) {
			this.stored = PlanDestinations.storedPositions(this.plan, reader);
			return reader.pendingLetters(limit);
		}
	}

	@Override
	public String runName() {
		return this.plan.name();
	}

	@Override
	public boolean isDryRun() {
		return true;
	}

	@Override
	public boolean stopping() {
		return isEnding();
	}

	@Override
	public long taken() {
		return 0;
	}

	@Override
	public Set<Object> destinationResources() {
		return PlanDestinations.byResource(this.plan).keySet();
	}

	@Override
	public Map<Partition, Position> restore(Set<Partition> partitions) {
		return (this.stored != null) ? this.stored.read(partitions) : Map.of();
	}

	@Override
	public void revoke(Duration patience) {
	}

	@Override
	public void lost(SluiceException cause) {
		throw cause;
	}

	@Override
	public void missed(long records) {
	}

}
