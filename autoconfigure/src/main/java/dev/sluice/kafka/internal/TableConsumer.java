package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.serde.JsonMapping;

/**
 * A lookup table's clients: a consumer without a group that reads every partition, and an
 * admin client whose questions do not queue behind a waiting fetch.
 *
 * @param <T> the type of the rows
 */
final class TableConsumer<T> {

	/** A miss waits this long for the brokers, and so holds up a step and its stop. */
	private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

	final ClusterConnection cluster;

	final TableCodec<T> codec;

	private final List<String> topics;

	private final RawDeserializer deserializer;

	private final ByteConsumer<String, T> client;

	private final KafkaConsumer<byte[], byte[]> consumer;

	/** The offset up to which each partition's records have been passed on. */
	private final Map<TopicPartition, Long> positions = new HashMap<>();

	private Map<String, Uuid> topicIds = Map.of();

	TableConsumer(SourceSettings<T> source, SluiceRuntime runtime) {
		JsonMapping mapping = Objects.requireNonNullElseGet(source.connection().explicitMapping(), runtime::mapping);
		SourceClient<T> opened = SourceClient.open(source, builder(source));
		this.topics = source.topics().names();
		this.cluster = opened.cluster();
		this.deserializer = opened.deserializer();
		this.client = opened.consumer();
		this.consumer = this.client.client();
		try {
			this.codec = new TableCodec<>(source, mapping, this.client);
		}
		catch (RuntimeException ex) {
			close();
			throw ex;
		}
	}

	/** Applies the table's own defaults, over which all of the user's settings win. */
	static <T> KafkaConsumerBuilder<String, T> builder(SourceSettings<T> source) {
		Map<String, Object> defaults = new HashMap<>(
				Map.of(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 20, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100,
						ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ClientSettings.millis(DEFAULT_TIMEOUT)));
		defaults.keySet().removeAll(source.connection().config().keySet());
		Consumer<KafkaConsumerBuilder<String, T>> withDefaults = (builder) -> builder.withProperties(defaults);
		KafkaConsumerBuilder<String, T> builder = ClientSettings
			.consumer(source.withConsumerCustomizer(withDefaults.andThen(source.consumerCustomizer())), false);
		ClientSettings.fix(ClientSettings.withoutGroup(builder), true);
		return builder;
	}

	/**
	 * Looks for new partitions, and reads them from now on.
	 * @return false if a topic was recreated, so that what has been read is void
	 */
	boolean discover() {
		Map<String, Uuid> ids = new HashMap<>();
		Set<TopicPartition> added = new HashSet<>();
		for (String topic : this.topics) {
			TopicDescription found = new TopicAdmin(this.cluster).describe(topic)
				.orElseThrow(() -> this.cluster.missing(topic, null));
			ids.put(topic, found.topicId());
			found.partitions().forEach((each) -> added.add(new TopicPartition(topic, each.partition())));
		}
		if (this.topicIds.isEmpty()) {
			this.consumer.partitionsFor(this.topics.get(0));
			this.cluster.identify(this.client.clusterId());
			this.topicIds = ids;
		}
		added.removeAll(this.positions.keySet());
		if (!added.isEmpty() && ids.equals(this.topicIds)) {
			added.forEach((partition) -> this.positions.put(partition, -1L));
			this.consumer.assign(this.positions.keySet());
			this.consumer.seekToBeginning(added);
		}
		return ids.equals(this.topicIds);
	}

	/** Forgets all positions, so that the topics are discovered and read anew. */
	void rewind() {
		this.topicIds = Map.of();
		this.positions.clear();
		this.consumer.unsubscribe();
	}

	Map<TopicPartition, Long> ends(IsolationLevel isolation) {
		return offsets(OffsetSpec.latest(), isolation);
	}

	private Map<TopicPartition, Long> offsets(OffsetSpec which, IsolationLevel isolation) {
		Map<TopicPartition, OffsetSpec> wanted = this.positions.keySet()
			.stream()
			.collect(Collectors.toMap(Function.identity(), (partition) -> which));
		Map<TopicPartition, Long> offsets = new HashMap<>();
		this.cluster
			.ask("read " + this.topics, (admin) -> admin.listOffsets(wanted, new ListOffsetsOptions(isolation)).all())
			.forEach((partition, found) -> offsets.put(partition, found.offset()));
		return offsets;
	}

	/** Gives the position of each partition that has not been read up to its end. */
	Map<TopicPartition, Long> behind(Map<TopicPartition, Long> ends) {
		if (this.positions.containsValue(-1L)) {
			offsets(OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED)
				.forEach((partition, first) -> this.positions.replace(partition, -1L, first));
		}
		Map<TopicPartition, Long> behind = new HashMap<>(this.positions);
		behind.entrySet().removeIf((position) -> position.getValue() >= ends.getOrDefault(position.getKey(), 0L));
		return behind;
	}

	/**
	 * Passes on the records of one poll, which {@link #wakeUp()} cuts short.
	 * @return whether any position has moved
	 */
	boolean poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
		this.deserializer.startPoll();
		ConsumerRecords<byte[], byte[]> records;
		try {
			records = this.consumer.poll(wait);
		}
		catch (WakeupException ex) {
			return false;
		}
		Map<TopicPartition, Long> polled = new HashMap<>();
		records.nextOffsets().forEach((partition, next) -> polled.put(partition, next.offset()));
		Map<TopicPartition, Long> unapplied = new HashMap<>();
		records.partitions().forEach((each) -> unapplied.put(each, records.records(each).get(0).offset()));
		try {
			for (TopicPartition partition : records.partitions()) {
				Long dropped = apply(records.records(partition), sink);
				unapplied.compute(partition, (key, first) -> dropped);
			}
		}
		finally {
			unapplied.forEach(this.consumer::seek);
			polled.putAll(unapplied);
			this.positions.putAll(polled);
		}
		return !polled.isEmpty();
	}

	/** Gives the offset of the first record that the poll had no room for, if any. */
	private static @Nullable Long apply(List<ConsumerRecord<byte[], byte[]>> records,
			Consumer<ConsumerRecord<byte[], byte[]>> sink) {
		for (ConsumerRecord<byte[], byte[]> record : records) {
			if (RawDeserializer.wasDropped(record)) {
				return record.offset();
			}
			sink.accept(record);
		}
		return null;
	}

	/** Gives the shortest time for which the topics keep their tombstones. */
	Duration deleteRetention() {
		return Duration.ofMillis(this.topics.stream()
			.map((topic) -> new TopicAdmin(this.cluster).settingsOf(ConfigResource.Type.TOPIC, topic))
			.mapToLong((settings) -> ClientSettings.number(settings, TopicConfig.DELETE_RETENTION_MS_CONFIG,
					Duration.ofDays(1).toMillis()))
			.min()
			.orElseThrow());
	}

	/** Ends a poll's wait. Any thread may call this. */
	void wakeUp() {
		this.consumer.wakeup();
	}

	void close() {
		this.cluster.closeWith(() -> this.client.close(Duration.ZERO));
	}

}
