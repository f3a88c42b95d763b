package dev.sluice.benchmarks;

import java.util.Map;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/**
 * A Spring Boot application with the streams of streams.yml.
 */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class Application {

	static SpringApplicationBuilder of(Job job) {
		return new SpringApplicationBuilder(Application.class).properties(Map.of("spring.config.name", "streams",
				"job.servers", job.servers(), "job.input", job.input(), "job.output", job.output()));
	}

	static Task stream(String name) {
		return (trial) -> {
			try (ConfigurableApplicationContext context = start(trial.job(), name, of(trial.job()))) {
				drain(trial, context, name);
			}
		};
	}

	static ConfigurableApplicationContext start(Job job, String stream, SpringApplicationBuilder application) {
		return application.run("--sluice.streams." + stream + ".group-id=" + job.group());
	}

	/** Spring's start-up is not timed, as no peer has one here. */
	static void drain(Trial trial, ConfigurableApplicationContext context, String stream) {
		trial.startClock();
		context.getBean(Streams.class).network(stream).execute();
		trial.stopClock();
	}

}
