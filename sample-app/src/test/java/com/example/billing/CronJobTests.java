package com.example.billing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.kafka.KafkaSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;

import static com.example.billing.TestOrders.paid;
import static com.example.billing.TestOrders.unpaid;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Starts the application as cron would, in a JVM of its own, from the code that Spring
 * AOT wrote during the build.
 */
@SpringBootTest(properties = { "billing.schedule=-", "sluice.stream-defaults.auto-start=false",
		"sluice.networks.outbox-relay.auto-start=false" })
@Import(LocalBroker.class)
@DirtiesContext
class CronJobTests {

	@Test
	void theJobDrainsItsStreamAndExits(@Autowired OrderDesk desk, @Autowired LocalBroker broker, @TempDir Path folder)
			throws Exception {
		desk.importAll(MemorySource.of(List.of(paid(1, "900.00", "EUR"), unpaid(2))));
		String servers = broker.getBootstrapServers().get(0);
		Path log = folder.resolve("job.log");

		Process job = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
				"-XX:TieredStopAtLevel=1", "-Dspring.aot.enabled=true", "-cp", System.getProperty("java.class.path"),
				BillingApplication.class.getName(), "--spring.profiles.active=cron",
				"--spring.kafka.bootstrap-servers=" + servers, "--logging.level.com.example=info")
			.redirectErrorStream(true)
			.redirectOutput(log.toFile())
			.start();
		try {
			assertThat(job.waitFor(2, TimeUnit.MINUTES)).isTrue();
		}
		finally {
			job.destroyForcibly();
		}

		assertThat(log).content().contains("Starting AOT-processed BillingApplication");
		assertThat(job.exitValue()).as(Files.readString(log)).isZero();
		MemoryDestination<String> analytics = new MemoryDestination<>();
		KafkaSource.builder(String.class)
			.config(Map.of("bootstrap.servers", servers))
			.topic("analytics")
			.groupId("test")
			.build()
			.linkTo(analytics)
			.execute();
		assertThat(analytics.rows()).containsExactly("""
				{"id":1,"currency":"EUR","total":900.00,"card":"****4444","size":"large"}""");
	}

}
