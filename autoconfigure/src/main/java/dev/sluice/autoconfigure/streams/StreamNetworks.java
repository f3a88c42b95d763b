package dev.sluice.autoconfigure.streams;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

import dev.sluice.autoconfigure.internal.ErrorPolicies;
import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.autoconfigure.streams.ConnectorBeans.Input;
import dev.sluice.autoconfigure.streams.ConnectorBeans.Output;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.internal.Require;
import dev.sluice.json.JsonStream;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.serde.JsonMapping;

/**
 * Builds the network of each declared stream, without opening a connection.
 */
final class StreamNetworks {

	private final StreamTopics topics;

	private final ConnectorBeans beans;

	private final SluiceRuntime runtime;

	private final StreamChecks checks = new StreamChecks();

	StreamNetworks(StreamTopics topics, ConnectorBeans beans, SluiceRuntime runtime) {
		this.topics = topics;
		this.beans = beans;
		this.runtime = runtime;
	}

	Network network(DeclaredStream declared) {
		StreamProperties own = declared.own();
		StreamChecks.checkProperties(declared);
		Input input = (own.source() != null) ? this.beans.source(declared, own.source())
				: new Input(this.topics.source(declared), byte[].class, null);
		Output output = (own.destination() != null) ? this.beans.destination(declared, "destination", own.destination())
				: new Output(this.topics.destination(declared), byte[].class, null);
		this.checks.checkEnds(declared, input, output);
		Network network = link(declared, input, output);
		ErrorPolicy.Action onError = declared.onError();
		return this.topics.tuned((onError != null) ? network.onError(policy(declared, onError)) : network);
	}

	private Network link(DeclaredStream declared, Input input, Output output) {
		JsonMapping mapping = this.runtime.mapping();
		JsonStream stream = withTopicOf(output, this.beans.withLookups(declared));
		BiFunction<TypedFlow, String, Network> branch = (rows, topic) -> rows.as(output.rows(), mapping)
			.linkTo(destination(declared, input, output, topic.equals(stream.outputTopic()) ? null : topic));
		TypedFlow read = new TypedFlow(throttled(declared, input.source()), input.rows());
		if (!declared.usesChain()) {
			return branch.apply(read, stream.outputTopic());
		}
		try {
			stream.chain().checkPaths(ResolvableType.forType(input.rows()).toClass(), mapping);
		}
		catch (SluiceException ex) {
			throw declared.mistake("cannot edit its rows. " + ex.getMessage(), "Correct it under %s.", "processors");
		}
		return stream.branches(read.asJson(mapping),
				(rows, topic) -> branch.apply(new TypedFlow(rows, byte[].class), topic));
	}

	/**
	 * A stream that writes to one of the application's own beans has that bean's name as
	 * its output topic so far, and a route may name a topic that is called the same.
	 */
	private static JsonStream withTopicOf(Output output, JsonStream stream) {
		return (output.destination() instanceof KafkaDestination<?> kafka && Require.isTopic(kafka.topic()))
				? new JsonStream(stream.name(), stream.inputTopic(), kafka.topic(), stream.chain()) : stream;
	}

	private static Flow<?> throttled(DeclaredStream declared, Flow<?> source) {
		ThrottleProperties throttle = declared.own().throttle();
		if (throttle == null) {
			return source;
		}
		if (throttle.records() == null) {
			throw declared.mistake("has a throttle without a number of records", "Set %s.", "throttle.records");
		}
		return OptionalProperty
			.map(declared.property("throttle"), throttle.records(),
					(records) -> source.throttle(records, throttle.period()))
			.orElseThrow();
	}

	/** The topic of a route is written with the settings of the stream's own topic. */
	private static Destination<?> destination(DeclaredStream declared, Input input, Output output,
			@Nullable String route) {
		if (!(output.destination() instanceof KafkaDestination<?> kafka)) {
			return output.destination();
		}
		boolean transactional = isTransactional(declared, input, output, kafka);
		if (route != null) {
			return kafka.toBuilder().topic(route).transactional(transactional).build();
		}
		// The endpoint lists a run under a destination bean only if it writes to that
		// instance.
		return (transactional == kafka.isTransactional()) ? kafka
				: kafka.toBuilder().transactional(transactional).build();
	}

	private static boolean isTransactional(DeclaredStream declared, Input input, Output output,
			KafkaDestination<?> kafka) {
		Boolean ofDestination = (output.properties() != null) ? output.properties().transactional()
				: (kafka.isTransactional() ? Boolean.TRUE : null);
		// Only a transaction can keep the position of a source that is no topic.
		return Stream.of(declared.own().transactional(), ofDestination, declared.defaults().transactional())
			.filter(Objects::nonNull)
			.findFirst()
			.orElse(!input.isTopic());
	}

	private ErrorPolicy policy(DeclaredStream declared, ErrorPolicy.Action action) {
		String destination = declared.own().deadLetterDestination();
		return (destination != null) ? ErrorPolicy.deadLetter(this.beans.deadLetters(declared, destination))
				: ErrorPolicies.of(action, declared.property("dead-letter-topic"), declared.own().deadLetterTopic());
	}

}
