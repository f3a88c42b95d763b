package com.example.billing;

import dev.sluice.flow.Network;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.kafka.test.context.EmbeddedKafka;
import org.springframework.test.annotation.DirtiesContext;

import static com.example.billing.TestOrders.paid;
import static org.assertj.core.api.Assertions.assertThat;

@EnabledIfSystemProperty(named = "embedded-kafka", matches = "true",
		disabledReason = "Its broker listens on every network interface: run it with -Dembedded-kafka=true")
@DirtiesContext
@SpringBootTest(properties = { "billing.schedule=-", "sluice.stream-defaults.auto-start=false",
		"sluice.networks.outbox-relay.auto-start=false" })
@EmbeddedKafka(brokerProperties = { "transaction.state.log.replication.factor=1", "transaction.state.log.min.isr=1" })
class EmbeddedKafkaTests {

	@Test
	void aPaidOrderIsBilled(@Autowired OrderDesk desk, @Autowired Network outboxRelay, @Autowired Billing billing) {
		desk.place(paid(1, "100", "USD"));
		outboxRelay.execute();

		assertThat(billing.billNext().written()).isOne();
	}

}
