package dev.sluice.autoconfigure.streams;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.Endpoint;
import dev.sluice.autoconfigure.KafkaFlowBuilders;
import dev.sluice.flow.Network;
import dev.sluice.json.template.ProcessorProperties;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * Builds the source of a stream's {@code input-topic} and the destinations of its
 * {@code output-topic}. The settings of {@code processor.properties} override the
 * application's.
 */
final class StreamTopics {

	private static final Logger logger = LoggerFactory.getLogger(StreamTopics.class);

	private static final String JSON = "json";

	private static final String GROUP_ID = ConsumerConfig.GROUP_ID_CONFIG;

	/** What one unit of {@code processor.channel.capacity} stands for. */
	private static final int RECORDS_PER_BATCH = 500;

	private final List<DeclaredStream> streams;

	private final KafkaFlowBuilders builders;

	private final String application;

	private final @Nullable ProcessorProperties file;

	StreamTopics(List<DeclaredStream> streams, KafkaFlowBuilders builders, boolean usesTemplate,
			Environment environment) {
		this.streams = streams;
		this.builders = builders;
		this.application = environment.getProperty("spring.application.name", "sluice");
		this.file = streams.isEmpty() ? null
				: readFile(environment.getProperty("KAFKA_PROCESSOR_CONFIG_PATH"), usesTemplate);
	}

	/**
	 * The file in the working directory may be another program's, unless a template is
	 * used.
	 */
	private static @Nullable ProcessorProperties readFile(@Nullable String named, boolean usesTemplate) {
		Path path = Path.of(StringUtils.hasText(named) ? named : "processor.properties");
		if (!StringUtils.hasText(named) && !Files.exists(path)) {
			return null;
		}
		if (!StringUtils.hasText(named) && !usesTemplate) {
			logger.info(
					"{} is ignored because sluice.template is not set. To apply it, set KAFKA_PROCESSOR_CONFIG_PATH.",
					path.toAbsolutePath());
			return null;
		}
		logger.info("Streams take their settings from {}", path.toAbsolutePath());
		return ProcessorProperties.read(path, ConsumerConfig.configNames(), ProducerConfig.configNames());
	}

	KafkaSource<byte[]> source(DeclaredStream declared) {
		for (DeclaredStream other : this.streams) {
			if (other.readsTheTopicOf(declared) && group(other).equals(group(declared))) {
				throw declared.mistake(
						"reads " + declared.stream().inputTopic() + " in the same group as stream '" + other.name()
								+ "', so each would get only a part of it",
						"Give it a group of its own with %s.", "group-id");
			}
		}
		KafkaSource.Builder<byte[]> input = this.builders.source(byte[].class, input(declared))
			.topic(declared.stream().inputTopic())
			.groupId(group(declared));
		Optional.ofNullable(declared.own().skipGaps()).ifPresent(input::skipGaps);
		return input.build();
	}

	KafkaDestination<byte[]> destination(DeclaredStream declared) {
		StreamProperties own = declared.own();
		Endpoint output = endpoint(declared, own.outputCluster(), ProcessorProperties::producer,
				own.producerProperties())
			.withFormat(Objects.requireNonNullElse(own.outputFormat(), JSON), declared.property("output-schema"))
			.withKeyFormat(own.outputKeyFormat(), declared.property("output-key-schema"));
		return this.builders.destination(byte[].class, output).topic(declared.stream().outputTopic()).build();
	}

	/** Applies the file's numbers of workers and buffered records. */
	Network tuned(Network untuned) {
		Network network = untuned;
		if (this.file != null) {
			network = network.workers(this.file.workers()).buffer(this.file.queueSize());
			if (this.file.channelCapacity().isPresent()) {
				long records = (long) this.file.channelCapacity().getAsInt() * RECORDS_PER_BATCH;
				network = network.readAhead((int) Math.min(records, this.file.queueSize()));
			}
		}
		return network;
	}

	private Endpoint input(DeclaredStream declared) {
		StreamProperties own = declared.own();
		return endpoint(declared, own.inputCluster(), ProcessorProperties::consumer, own.consumerProperties())
			.withFormat(Objects.requireNonNullElse(own.inputFormat(), JSON), declared.property("input-schema"))
			.withKeyFormat(own.inputKeyFormat(), declared.property("input-key-schema"));
	}

	private Endpoint endpoint(DeclaredStream declared, @Nullable String cluster,
			Function<ProcessorProperties, Map<String, String>> client, Map<String, String> own) {
		Map<String, String> settings = new HashMap<>();
		// The file's address and login must not be used for a named cluster.
		if (this.file != null && cluster == null) {
			settings.putAll(client.apply(this.file));
		}
		if (this.streams.size() > 1) {
			// The file was written for one client, and two must not share an identity.
			for (String id : List.of(CommonClientConfigs.CLIENT_ID_CONFIG, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
					ProducerConfig.TRANSACTIONAL_ID_CONFIG)) {
				settings.computeIfPresent(id, (key, value) -> value + "-" + declared.name());
			}
		}
		settings.putAll(own);
		return Endpoint.named(declared.name()).withCluster(cluster).withProperties(settings);
	}

	/**
	 * Returns a group in which no other stream reads the same topic. The file's group has
	 * the offsets of the program that is being replaced, so it is kept where possible.
	 */
	private String group(DeclaredStream declared) {
		StreamProperties own = declared.own();
		String named = StringUtils.hasText(own.groupId()) ? own.groupId() : own.consumerProperties().get(GROUP_ID);
		if (named != null) {
			return named;
		}
		Endpoint input = input(declared);
		String inherited = Objects.requireNonNullElse(this.builders.inheritedGroupId(input), this.application);
		boolean shared = this.streams.stream()
			.anyMatch((other) -> other.readsTheTopicOf(declared) && other.own().groupId() == null);
		return (input.properties().containsKey(GROUP_ID) && !shared) ? inherited : inherited + "-" + declared.name();
	}

}
