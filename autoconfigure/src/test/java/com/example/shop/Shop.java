package com.example.shop;

import java.time.Instant;
import java.util.List;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/** The application and the Java examples of docs/repair.md. */
@Import(Pricing.class)
public class Shop {

	@Bean
	Network billing(KafkaSource<Order> orders, KafkaDestination<Invoice> invoices, Pricing pricing) {
		return orders.map(pricing::invoice).linkTo(invoices).onError(ErrorPolicy.deadLetter().maxBadRecords(3));
	}

	/** Gives the count of each command. */
	public static List<Long> repairInJava(Streams streams) {
		Network billing = streams.network("billing");
		for (DeadLetter letter : billing.deadLetters()) {
			System.out.println(letter.origin() + ": " + letter.message());
		}
		RunResult replayed = billing.limit(500).replay((letter) -> letter.reason().contains("NullPointerException"));
		MemoryDestination<Invoice> rows = new MemoryDestination<>();
		RunResult tried = billing.limit(100).dryRun(rows);
		RunResult again = billing.backfill(Instant.parse("2026-03-04T10:03:00Z"),
				Instant.parse("2026-03-05T00:00:00Z"));
		long toRead = billing.rewind(Instant.parse("2026-03-04T10:04:00Z")).remaining();
		return List.of(replayed.read(), tried.read(), again.read(), toRead);
	}

}
