package dev.sluice.kafka.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

import static org.assertj.core.api.Assertions.assertThat;

class LimitSharesTests {

	@Property(tries = 500, seed = "5")
	void sharesUseUpTheLimitAndAreAsEvenAsTheRecordsAllow(@ForAll @IntRange(max = 300) int limit,
			@ForAll @Size(max = 12) List<@IntRange(max = 60) Integer> sizes, @ForAll long turn) {
		long[] available = sizes.stream().mapToLong((size) -> size).toArray();
		long[] shares = LimitShares.share(limit, available, turn / 2);
		assertThat(LongStream.of(shares).sum()).isEqualTo(Math.min(limit, LongStream.of(available).sum()));
		long largest = LongStream.of(shares).max().orElse(0);
		for (int i = 0; i < shares.length; i++) {
			assertThat(shares[i]).isBetween(Math.min(available[i], largest - 1), available[i]);
		}
	}

	@Property(tries = 100, seed = "5")
	void aLimitBelowTheNumberOfPartitionsStarvesNone(@ForAll @IntRange(min = 1, max = 5) int limit,
			@ForAll @IntRange(min = 6, max = 24) int partitions) {
		long[] positions = new long[partitions];
		long[] plenty = LongStream.generate(() -> 1000).limit(partitions).toArray();
		for (int run = 0; run * limit < partitions; run++) {
			long[] shares = LimitShares.share(limit, plenty, LongStream.of(positions).sum());
			Arrays.setAll(positions, (i) -> positions[i] + shares[i]);
		}
		assertThat(positions).doesNotContain(0);
	}

}
