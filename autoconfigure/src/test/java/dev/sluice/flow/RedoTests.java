package dev.sluice.flow;

import java.util.Map;

import org.junit.jupiter.api.Test;

import dev.sluice.flow.spi.Partition;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A stream that has lost a transaction goes on committing.
 */
class RedoTests {

	private final VirtualClock clock = new VirtualClock();

	@Test
	void aPositionIsCommittedWhenTheRecordsOfTheLostTransactionAreGone() {
		ScriptedSource source = new ScriptedSource(this.clock, 3, 1, 0);
		ScriptedDestination out = new ScriptedDestination(true);
		Map<Partition, Long> offsets = Map.of(new Partition("numbers", 0), 3L);
		out.refusesAtCommit = (n) -> {
			// The next session finds its offset moved, and no record behind it.
			out.positions.clear();
			source.committed.putAll(offsets);
			return true;
		};
		try (Run run = this.clock.start(source.linkTo(out).onError(ErrorPolicy.skip()), Plan.Mode.STREAM)) {
			eventually().untilAsserted(
					() -> assertThat(out.positions.values()).extracting(ScriptedSource::offsetOf).containsExactly(3L));
			assertThat(run.status().failure()).isNull();
		}
		assertThat(out.rows()).isEmpty();
	}

}
