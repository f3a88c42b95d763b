package dev.sluice.json;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Flow;
import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Network;

/**
 * A chain between topics. In an application, a bean of this type runs like a stream from
 * YAML.
 *
 * @param name names its runs, its settings and its folder of simulations
 * @param inputTopic the topic to read
 * @param outputTopic the topic for each record that no processor routes elsewhere
 * @param chain the processors
 */
public record JsonStream(String name, String inputTopic, String outputTopic, JsonChain chain) {

	public JsonStream {
		if (name.isBlank()) {
			throw new TemplateException("a stream's name is empty", "Give it one");
		}
		TopicNames.checked(inputTopic);
		TopicNames.checked(outputTopic);
	}

	public JsonStream withChain(JsonChain chain) {
		return new JsonStream(this.name, this.inputTopic, this.outputTopic, chain);
	}

	/**
	 * Lists the topics that it may write.
	 * @return the output topic, then those of its routes
	 */
	public Set<String> outputTopics() {
		Set<String> topics = new LinkedHashSet<>(Set.of(this.outputTopic));
		topics.addAll(this.chain.topics());
		return Collections.unmodifiableSet(topics);
	}

	/**
	 * Builds the stream's network. A tombstone goes to every output topic, as any of them
	 * may hold the record that it deletes.
	 * @param input the records of the input topic
	 * @param destinations gives the destination for each output topic
	 * @return a network named after the stream
	 */
	public Network network(Flow<byte[]> input, Function<String, ? extends Destination<? super byte[]>> destinations) {
		return branches(input, (rows, topic) -> rows.linkTo(destinations.apply(topic)));
	}

	/**
	 * Builds the stream's network where the output needs further steps.
	 * @param input the records of the input topic
	 * @param branch links the records of one output topic to their destination
	 * @return a network named after the stream
	 */
	public Network branches(Flow<byte[]> input, BiFunction<Flow<byte[]>, String, Network> branch) {
		if (this.chain.topics().isEmpty()) {
			return branch.apply(input.through(this.chain.step()), this.outputTopic).named(this.name);
		}
		Flow<RoutedOutput> routed = input.through(this.chain.routingStep());
		return outputTopics().stream()
			.map((topic) -> branch
				.apply(routed.when((record) -> record.goesTo(topic, this.outputTopic)).through(new Unwrap()), topic))
			.reduce(Network::and)
			.orElseThrow()
			.named(this.name);
	}

	private static final class Unwrap implements MessageStep<RoutedOutput, byte[]> {

		@Override
		public void apply(Message<RoutedOutput> message, Consumer<Message<byte[]>> next) {
			next.accept(message.isTombstone() ? message.asTombstone() : message.withValue(message.value().value()));
		}

		@Override
		public boolean concurrent() {
			return true;
		}

	}

}
