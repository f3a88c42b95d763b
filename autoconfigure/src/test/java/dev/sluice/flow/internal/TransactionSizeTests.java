package dev.sluice.flow.internal;

import java.time.Duration;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A stream that is behind finds a size for its transactions, whatever makes them slow.
 */
class TransactionSizeTests {

	private final TransactionSize size = new TransactionSize(Duration.ofSeconds(1), 0);

	@ParameterizedTest
	@CsvSource(textBlock = """
			# the shared wait (ms), the work on each record (ms), the fewest and the most records
			0,     1,   1000, 1000
			100,   1,   890,  900
			1000,  1,   1100, 1200
			2000,  1,   2000, 2200
			8000,  1,   1900, 2000
			0,     30,  200,  200
			0,     200, 100,  100
			20000, 1,   100,  100
			""")
	void onlyTheWorkOnItsRecordsKeepsATransactionSmall(long waitMillis, long workMillis, long fewest, long most) {
		settle(waitMillis, workMillis);
		assertThat(this.size.limit()).isBetween(fewest, most);
	}

	@Test
	void aSlowStartIsForgotten() {
		this.size.adapt(100, Duration.ofSeconds(4), true);
		settle(0, 1);
		assertThat(this.size.limit()).isEqualTo(1000);
	}

	@Test
	void aWaitThatBeginsLaterIsAllowedFor() {
		settle(0, 1);
		settle(2000, 1);
		assertThat(this.size.limit()).isBetween(2000L, 2200L);
	}

	@Test
	void aQuickTransactionThatIsNotFullSaysNothing() {
		settle(0, 1);
		this.size.adapt(3, Duration.ofMillis(100), false);
		assertThat(this.size.limit()).isEqualTo(1000);
	}

	private void settle(long waitMillis, long workMillis) {
		for (int i = 0; i < 50; i++) {
			long records = this.size.limit();
			this.size.adapt(records, Duration.ofMillis(waitMillis + records * workMillis), true);
		}
	}

}
