package dev.sluice.autoconfigure.operations;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SimpleCommandLinePropertySource;

import dev.sluice.autoconfigure.internal.CommandMode.Outcome;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunListener;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;

/**
 * What the tests of this package share.
 */
final class Operations {

	static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(OperationsAutoConfiguration.class));

	private Operations() {
	}

	/** Attaches the listener beans, as declared sources have them. */
	static Network watched(ApplicationContext context, String name, Network network) {
		Network watched = network.named(name);
		for (RunListener listener : context.getBeansOfType(RunListener.class).values()) {
			watched = watched.listener(listener);
		}
		return watched;
	}

	/** Runs a repair command in this JVM. The arguments lack their dashes. */
	static Outcome repair(ApplicationContextRunner app, String... arguments) {
		AtomicReference<Outcome> outcome = new AtomicReference<>();
		app.run((context) -> {
			context.getEnvironment()
				.getPropertySources()
				.addFirst(new SimpleCommandLinePropertySource(
						Stream.of(arguments).map("--"::concat).toArray(String[]::new)));
			outcome.set(RepairCommand.run(context));
		});
		return outcome.get();
	}

	static KafkaSource<JsonNode> source(String topic) {
		return KafkaSource.builder().config(TestCluster.shared().config()).topic(topic).groupId(topic).build();
	}

	static String topicOf(int count) {
		String topic = TestCluster.shared().topic(1);
		append(topic, count);
		return topic;
	}

	/** Writes the numbers from zero. */
	static void append(String topic, int count) {
		TestCluster.shared().write(topic, IntStream.range(0, count).mapToObj(String::valueOf).toList());
	}

	static <T> T after(CountDownLatch gate, T row) {
		Waits.blockOn(gate);
		return row;
	}

}
