package dev.sluice.autoconfigure.operations;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.example.shop.Shop;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.internal.CommandMode.Outcome;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Lives through docs/repair.md, with the page's own settings, commands and output.
 */
class IncidentTests {

	private final TestCluster kafka = TestCluster.shared();

	private final String page = Files.readString(Path.of("../docs/repair.md"));

	private final PropertySource<?> yaml = new YamlPropertySourceLoader()
		.load("page", new ByteArrayResource(blocks("yaml").get(0).getBytes(StandardCharsets.UTF_8)))
		.get(0);

	private final ApplicationContextRunner shop = Operations.RUNNER
		.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, StreamsAutoConfiguration.class))
		.withUserConfiguration(Shop.class)
		.withInitializer((context) -> context.getEnvironment().getPropertySources().addLast(this.yaml))
		.withPropertyValues("spring.kafka.bootstrap-servers=" + this.kafka.bootstrapServers(), "tax.DE=19",
				"management.endpoints.web.exposure.include=sluice");

	private final ApplicationContextRunner idle = this.shop
		.withPropertyValues("sluice.networks.billing.auto-start=false");

	IncidentTests() throws IOException {
	}

	@Test
	void theIncidentGoesAsThePageSays() {
		this.kafka.topic("shop-orders", 1, Map.of("retention.ms", "-1"));
		this.kafka.topic("shop-invoices", 1, Map.of());
		this.kafka.send(IntStream.range(0, 6).mapToObj(IncidentTests::order).toList());
		this.shop.run((context) -> {
			HealthIndicator health = context.getBean("sluiceHealthIndicator", HealthIndicator.class);
			eventually().until(() -> health.health().getStatus().equals(Status.DOWN));
			SluiceEndpoint endpoint = context.getBean(SluiceEndpoint.class);
			eventually().until(() -> endpoint.stream("billing").deadLetters().complete());
			assertThat(JsonMapper.shared().writeValueAsString(endpoint.stream("billing")))
				.contains("\"pending\":3", "Pricing.java:18)\":2", "near byte N\":1")
				.doesNotContain("CH", "o-1");
		});
		List<String> commands = blocks("console");
		commands.subList(0, 3).forEach(this::runAndCompare);
		this.shop.withPropertyValues("tax.CH=8")
			.run((context) -> eventually().until(() -> this.kafka.lag("shop-billing", "shop-orders") == 0));
		runAndCompare(commands.get(3));
		assertThat(this.kafka.read("shop-invoices")).map((invoice) -> TestCluster.text(invoice.key()))
			.containsExactly("o-0", "o-4", "o-5", "o-1", "o-3");
		commands.subList(4, commands.size()).forEach(this::runAndCompare);
		this.idle.withPropertyValues("tax.CH=8")
			.run((context) -> assertThat(Shop.repairInJava(context.getBean(Streams.class))).containsExactly(0L, 2L, 3L,
					2L));
	}

	private void runAndCompare(String block) {
		String[] commandAndOutput = block.split("\n", 2);
		String[] arguments = Stream.of(commandAndOutput[0].split(" --", -1)).skip(1).toArray(String[]::new);
		Outcome outcome = Operations.repair(this.idle, arguments);
		assertThat(outcome.exitCode()).as(outcome.report()).isZero();
		// Three dots stand for lines that the page leaves out, and the JDK's lines vary.
		String expected = Pattern.quote(commandAndOutput[1].strip())
			.replace("...\n", "\\E.*\\Q")
			.replace("\n...", "\\E.*\\Q")
			.replaceAll("(?<=Objects.java:)\\d+", "\\\\E\\\\d+\\\\Q");
		assertThat(outcome.report().strip()).matches("(?s)" + expected);
	}

	private List<String> blocks(String language) {
		return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
			.matcher(this.page)
			.results()
			.map((block) -> block.group(1))
			.toList();
	}

	private static ProducerRecord<byte[], byte[]> order(int id) {
		String json = (id == 2) ? "{\"id\":2,"
				: "{\"id\":%d,\"country\":\"%s\",\"cents\":1000}".formatted(id, (id % 5 == 0) ? "DE" : "CH");
		return new ProducerRecord<>("shop-orders", 0,
				Instant.parse("2026-03-04T10:00:00Z").plusSeconds(60L * id).toEpochMilli(),
				TestCluster.bytes("o-" + id), TestCluster.bytes(json));
	}

}
