package dev.sluice.autoconfigure.operations;

import java.time.Instant;

import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jmx.JmxEndpointAutoConfiguration;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.jmx.ExposableJmxEndpoint;
import org.springframework.boot.actuate.endpoint.jmx.JmxEndpointsSupplier;
import org.springframework.boot.actuate.endpoint.jmx.JmxOperation;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.operations.SluiceEndpoint.Action;
import dev.sluice.autoconfigure.operations.SluiceEndpoint.Overview;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.autoconfigure.streams.StreamsAutoConfiguration;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Run;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

class SluiceEndpointTests {

	private final ApplicationContextRunner exposed = Operations.RUNNER
		.withPropertyValues("management.endpoints.web.exposure.include=sluice");

	@Test
	void listsSourcesAndDestinationsWithTheirLastResultAndNoSetting() {
		KafkaSource<JsonNode> orders = Operations.source(Operations.topicOf(10)).toBuilder().limit(4).build();
		MemoryDestination<JsonNode> invoices = new MemoryDestination<>();
		KafkaDestination<JsonNode> archive = KafkaDestination.builder()
			.config(TestCluster.otherLogin("hunter2"))
			.topic("t")
			.build();
		this.exposed.withBean("orders", KafkaSource.class, () -> orders)
			.withBean("invoices", MemoryDestination.class, () -> invoices)
			.withBean("archive", KafkaDestination.class, () -> archive)
			.run((context) -> {
				Operations.watched(context, "billing", orders.linkTo(invoices)).execute();
				Overview overview = context.getBean(SluiceEndpoint.class).overview();
				RunReport report = overview.sources().get("orders");
				assertThat(report.state()).isEqualTo("COMPLETED");
				assertThat(report.lag()).isEqualTo(6);
				assertThat(report.lastResult().written()).isEqualTo(4);
				assertThat(overview.runs()).containsExactly(entry("billing", report));
				assertThat(overview.destinations()).containsEntry("invoices", report);
				assertThat(overview.destinations().get("archive").state()).isEqualTo("IDLE");
				assertThat(JsonMapper.shared().writeValueAsString(overview)).contains("\"written\":4")
					.doesNotContain("hunter2");
			});
	}

	@Test
	void pausesAndResumesAStream() {
		String topic = Operations.topicOf(2);
		MemoryDestination<JsonNode> out = new MemoryDestination<>();
		this.exposed.run((context) -> {
			SluiceEndpoint endpoint = context.getBean(SluiceEndpoint.class);
			try (Run run = Operations.watched(context, "clean", Operations.source(topic).linkTo(out)).start()) {
				eventually().until(() -> out.rows().size() == 2);
				assertThat(endpoint.control(run.name(), Action.PAUSE).state()).isEqualTo("PAUSED");
				// The poll that was under way ends first.
				Instant paused = Instant.now();
				eventually().until(() -> run.status().lastProgress().isAfter(paused));
				Operations.append(topic, 3);
				eventually().until(() -> endpoint.overview().streams().get("clean").lag() == 3);
				assertThat(out.rows()).hasSize(2);
				assertThat(endpoint.control("clean", Action.RESUME).state()).isEqualTo("RUNNING");
				eventually().until(() -> out.rows().size() == 5);
			}
			assertThatThrownBy(() -> endpoint.control("clean", Action.RESUME))
				.isInstanceOf(InvalidEndpointRequestException.class);
		});
	}

	@Test
	void listsDeclaredStreamsWhetherOrNotTheyHaveStarted() {
		String topic = Operations.topicOf(2);
		this.exposed
			.withConfiguration(AutoConfigurations.of(SluiceAutoConfiguration.class, StreamsAutoConfiguration.class))
			.withPropertyValues("spring.kafka.bootstrap-servers=" + TestCluster.shared().bootstrapServers(),
					"sluice.streams.copy.input-topic=" + topic, "sluice.streams.copy.group-id=" + topic,
					"sluice.streams.copy.output-topic=" + TestCluster.shared().topic(1),
					"sluice.streams.copy.auto-start=false")
			.run((context) -> {
				SluiceEndpoint endpoint = context.getBean(SluiceEndpoint.class);
				assertThat(endpoint.overview().streams().get("copy").state()).isEqualTo("IDLE");
				assertThat(endpoint.overview().streams().get("copy").lag()).isNull();
				context.getBean(Streams.class).network("copy").execute();
				assertThat(endpoint.overview().streams().get("copy").lastResult().written()).isEqualTo(2);
				assertThat(endpoint.overview().runs()).isEmpty();
			});
	}

	@Test
	void existsOnlyWhenExposedAndAllowed() {
		Operations.RUNNER.run((context) -> assertThat(context).doesNotHaveBean(SluiceEndpoint.class));
		this.exposed.withPropertyValues("management.endpoint.sluice.access=NONE")
			.run((context) -> assertThat(context).doesNotHaveBean(SluiceEndpoint.class));
	}

	@ParameterizedTest
	@CsvSource({ "UNRESTRICTED, control overview stream", "READ_ONLY, overview stream" })
	void bootOffersTheOperationsThatTheAccessAllows(String access, String operations) {
		Operations.RUNNER
			.withConfiguration(
					AutoConfigurations.of(EndpointAutoConfiguration.class, JmxEndpointAutoConfiguration.class))
			.withBean(MBeanServer.class, MBeanServerFactory::newMBeanServer)
			.withPropertyValues("spring.jmx.enabled=true", "management.endpoints.jmx.exposure.include=sluice",
					"management.endpoint.sluice.access=" + access)
			.run((context) -> assertThat(context.getBean(JmxEndpointsSupplier.class).getEndpoints())
				.flatExtracting(ExposableJmxEndpoint::getOperations)
				.extracting(JmxOperation::getName)
				.containsExactlyInAnyOrder(operations.split(" ")));
	}

}
