package dev.sluice.benchmarks.tasks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.Assert;
import org.springframework.util.FileSystemUtils;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.json.simulation.Simulator;
import dev.sluice.kafka.LookupTable;

/**
 * A Spring Boot application with the streams of streams.yml. Its start-up is not timed,
 * as no peer has one here.
 */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class Application {

	public static Task stream(String name) {
		return (trial) -> {
			try (ConfigurableApplicationContext context = start(trial, name, false)) {
				trial.startClockWhenQuiet();
				drain(trial, context, name);
			}
		};
	}

	/**
	 * A stream that looks up customers. Their table is loaded before the clock starts.
	 */
	public static Task enrichingStream(String name) {
		return (trial) -> {
			Chains.writeCustomers(trial.job());
			try (ConfigurableApplicationContext context = start(trial, name, false)) {
				context.getBean(LookupTable.class).catchUp();
				trial.startClockWhenQuiet();
				drain(trial, context, name);
			}
		};
	}

	/** With metrics, observations and health, each read far more often than is usual. */
	public static Task watchedStream(String name) {
		return (trial) -> {
			try (ConfigurableApplicationContext context = start(trial, name, true)) {
				MeterRegistry meters = context.getBean(MeterRegistry.class);
				HealthIndicator health = context.getBean("sluiceHealthIndicator", HealthIndicator.class);
				trial.startClockWhenQuiet();
				Sampler.during(() -> drain(trial, context, name), Duration.ofMillis(500), () -> {
					health.health();
					meters.forEachMeter(Application::scrape);
				});
				Assert.state(meters.get("sluice.records.read").functionCounter().count() == trial.job().records(),
						"The meters did not follow the run");
			}
		};
	}

	private static void scrape(Meter meter) {
		meter.measure().forEach((measurement) -> measurement.getValue());
	}

	public static Task simulations(int files) {
		return (trial) -> {
			Path folder = Files.createTempDirectory("simulations");
			try (ConfigurableApplicationContext context = start(trial, "reshape", false)) {
				Path cases = Files.createDirectory(folder.resolve("reshape"));
				for (int n = 0; n < files; n++) {
					Files.writeString(cases.resolve("order-" + n),
							"[Input]\n" + Orders.order(n) + "\n\n[Expected]\n" + Orders.summary(n) + "\n");
				}
				trial.startClock();
				Simulator.Report report = context.getBean(Simulator.class).run(folder);
				trial.stopClock();
				Assert.state(report.passed() == files, report::text);
			}
			finally {
				FileSystemUtils.deleteRecursively(folder);
			}
		};
	}

	private static ConfigurableApplicationContext start(Trial trial, String stream, boolean watched) {
		SpringApplicationBuilder application = new SpringApplicationBuilder(Application.class).profiles(stream)
			.properties(Map.of("spring.config.name", "streams", "job.servers", trial.job().servers(), "job.input",
					trial.job().input(), "job.output", trial.job().output(), "sluice.streams." + stream + ".group-id",
					trial.job().group(), "management.health.sluice.enabled", watched));
		return (watched ? application.sources(Registries.class) : application).run();
	}

	private static void drain(Trial trial, ConfigurableApplicationContext context, String stream) {
		context.getBean(Streams.class).network(stream).execute();
		trial.stopClock();
	}

	@Configuration(proxyBeanMethods = false)
	static class Registries {

		@Bean
		MeterRegistry meters() {
			return new SimpleMeterRegistry();
		}

		@Bean
		ObservationRegistry observations(MeterRegistry meters) {
			ObservationRegistry observations = ObservationRegistry.create();
			observations.observationConfig().observationHandler(DefaultMeterObservationHandler.builder(meters).build());
			return observations;
		}

	}

}
