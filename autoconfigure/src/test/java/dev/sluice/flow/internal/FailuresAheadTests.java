package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import static org.assertj.core.api.Assertions.assertThat;

class FailuresAheadTests {

	private final FailuresAhead ahead = new FailuresAhead(20);

	private final Map<Long, FailuresAhead.Failure> failures = new TreeMap<>();

	private void fail(long attempt, boolean overtaken) {
		this.failures.put(attempt, this.ahead.failed(attempt, overtaken));
	}

	private List<Long> bad() {
		return this.failures.keySet().stream().filter((attempt) -> this.failures.get(attempt).isBad()).toList();
	}

	static LongStream seeds() {
		return LongStream.range(0, 20);
	}

	@ParameterizedTest
	@MethodSource("seeds")
	void onlyShortRowsAreBadInWhateverOrderTheSuccessesArrive(long seed) {
		Random random = new Random(seed);
		List<Long> passes = new ArrayList<>();
		List<Long> expected = new ArrayList<>();
		int longest = 0;
		long attempt = 1;
		for (int row = 0; row < 30; row++) {
			int length = random.nextInt(22);
			longest = Math.max(longest, length);
			for (int i = 0; i < length; i++, attempt++) {
				fail(attempt, false);
				if (length < 20) {
					expected.add(attempt);
				}
			}
			passes.add(attempt++);
		}
		Collections.shuffle(passes, random);
		passes.forEach(this.ahead::passed);
		assertThat(bad()).isEqualTo(expected);
		assertThat(this.ahead.showAnOutage()).isEqualTo(longest >= 20);
	}

	@Test
	void slowFailuresAmongQuickSuccessesAreNoOutage() {
		LongStream.range(1, 50).forEach((n) -> fail(10 * n, true));
		assertThat(this.ahead.showAnOutage()).isFalse();
		this.ahead.passed(1000);
		assertThat(bad()).hasSize(49);
	}

	@Test
	void triesThatAreUnderWayAtEitherEndOfAnOutageBelongToIt() {
		fail(1, true);
		LongStream.range(10, 30).forEach((n) -> fail(n, false));
		this.ahead.passed(31);
		fail(30, true);
		this.ahead.passed(32);
		assertThat(bad()).isEmpty();
		assertThat(this.ahead.showAnOutage()).isTrue();
	}

}
