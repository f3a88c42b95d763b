package com.example.billing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

import org.springframework.stereotype.Component;

import dev.sluice.flow.MemorySource;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.LookupTable;

/**
 * The exchange rates. They are kept in a compacted topic, which every instance of the
 * application follows in a lookup table.
 */
@Component
public class RateBoard implements ExchangeRates {

	private static final List<Rate> FIRST_RATES = List.of(new Rate("EUR", BigDecimal.ONE),
			new Rate("USD", new BigDecimal("0.90")), new Rate("GBP", new BigDecimal("1.15")));

	private final LookupTable<Rate> table;

	private final KafkaDestination<Rate> topic;

	RateBoard(LookupTable<Rate> rates, KafkaDestination<Rate> newRates) {
		this.table = rates;
		this.topic = newRates.toBuilder().key(Rate::currency).build();
	}

	@Override
	public Optional<Rate> find(String currency) {
		return this.table.get(currency);
	}

	/** Publishes a rate, and returns when this instance uses it. */
	public void set(Rate rate) {
		MemorySource.of(List.of(rate)).linkTo(this.topic).named("rates").execute();
		this.table.catchUp();
	}

	/** Stands in for a feed of rates, which a real application would have. */
	void publishFirstRates() {
		FIRST_RATES.stream().filter((rate) -> find(rate.currency()).isEmpty()).forEach(this::set);
	}

}
