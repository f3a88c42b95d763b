package com.example.billing.demo;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemorySource;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class ProgressBarTests {

	private final ByteArrayOutputStream terminal = new ByteArrayOutputStream();

	@Test
	void itIsDrawnDuringARunAndWipedAtTheEnd() {
		Destination<Integer> stuckAtThree = Destination.ofBatches(1, Duration.ofSeconds(1), (rows) -> {
			if (rows.contains(3)) {
				await().until(() -> shown().contains("  "));
			}
		});

		MemorySource.of(List.of(1, 2, 3))
			.linkTo(stuckAtThree)
			.listener(new ProgressBar(new PrintStream(this.terminal, true, StandardCharsets.UTF_8)))
			.execute();

		assertThat(shown()).startsWith("\r\033[K  ").endsWith("\r\033[K");
	}

	@Test
	void itIsFilledAsFarAsTheRunHasCome() {
		assertThat(ProgressBar.text(10_000, 30_000)).isEqualTo("[##########....................] 10,000 of 30,000");
		assertThat(ProgressBar.text(1500, 0)).isEqualTo("1,500 so far");
	}

	private String shown() {
		return this.terminal.toString(StandardCharsets.UTF_8);
	}

}
