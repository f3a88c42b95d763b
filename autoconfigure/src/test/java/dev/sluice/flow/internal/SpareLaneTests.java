package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

class SpareLaneTests {

	private static final long HEAVY = Duration.ofMillis(5).toNanos();

	@Test
	void afterLightWorkOneLaneWaitsUntilSeveralSlicesInARowAreHeavy() throws Exception {
		SpareLane spare = new SpareLane(2, 2);
		spare.worked(0);
		FutureTask<Boolean> needed = new FutureTask<>(() -> {
			spare.awaitNeed();
			return true;
		});
		Thread lane = new Thread(needed);
		lane.start();
		eventually().until(() -> lane.getState() == Thread.State.WAITING);
		// The other lane is never held up.
		spare.awaitNeed();
		LongStream.of(HEAVY, HEAVY, HEAVY, 0, HEAVY, HEAVY, HEAVY).forEach(spare::worked);
		assertThat(needed).isNotDone();
		spare.worked(HEAVY);
		assertThat(needed).succeedsWithin(Duration.ofSeconds(30));
	}

	@ParameterizedTest
	@CsvSource({ "1, 1, true", "1, 2, true", "4, 8, true", "2, 2, false" })
	void noLaneWaitsIfItIsTheOnlyOneOrACoreIsLeftOrWorkIsHeavy(int lanes, int cores, boolean light) {
		SpareLane spare = new SpareLane(lanes, cores);
		spare.worked(light ? 0 : HEAVY);
		FutureTask<Boolean> needed = new FutureTask<>(() -> {
			spare.awaitNeed();
			return true;
		});
		new Thread(needed).start();
		assertThat(needed).succeedsWithin(Duration.ofSeconds(30));
	}

}
