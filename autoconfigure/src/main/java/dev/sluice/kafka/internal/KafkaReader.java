package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.UnreleasedInstanceIdException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.internal.TopicOffset;
import dev.sluice.kafka.GroupTimeoutException;

/**
 * A source's consumer, from connecting to closing.
 *
 * @param <T> the type of the rows
 */
public final class KafkaReader<T> implements Reader<byte[], T> {

	private final SourceSettings<T> settings;

	private final ByteConsumer<String, T> client;

	private final ClusterConnection cluster;

	private final RecordDecoder<T> decoder;

	private final GroupMember group;

	private final RecordFetcher fetcher;

	private final boolean empty;

	private final String action;

	private KafkaReader(SourceSettings<T> settings, ReadContext context, ByteConsumer<String, T> client,
			ClusterConnection cluster, RawDeserializer deserializer, String reset) {
		this.settings = settings;
		this.client = client;
		this.cluster = cluster;
		this.decoder = new RecordDecoder<>(settings.format(context), client);
		this.action = "read " + settings.topics();
		List<TopicPartition> partitions = cluster.call(this.action, this::findPartitions);
		String groupId = String.valueOf(cluster.settings().get(ConsumerConfig.GROUP_ID_CONFIG));
		OffsetResolver resolver = new OffsetResolver(client.client(), cluster, groupId, settings.range(), reset,
				context::missed);
		SourceRunState run = context.runState(settings, SourceRunState::new);
		TopicIdCheck topicIds = new TopicIdCheck(cluster,
				partitions.stream().map(TopicPartition::topic).distinct().toList(), deserializer, run,
				settings.range().skipGaps());
		this.group = new GroupMember(client.client(), cluster, groupId, partitions, resolver, topicIds,
				this.decoder::committed);
		this.fetcher = new RecordFetcher(client.client(), settings, context, deserializer, this.group, resolver, run);
		this.empty = partitions.isEmpty();
		if (!this.empty) {
			cluster.call(this.action, this.fetcher::join);
			cluster.joined();
		}
	}

	public static <T> KafkaReader<T> open(SourceSettings<T> settings, AtomicBoolean needsClassic, ReadContext context) {
		long start = System.nanoTime();
		while (true) {
			try {
				return connect(settings, needsClassic, context);
			}
			catch (GroupTimeoutException ex) {
				if (!Failures.isCausedBy(ex, UnreleasedInstanceIdException.class)
						|| System.nanoTime() - start >= settings.groupTimeout().toNanos()) {
					throw ex;
				}
			}
			// A static member that died keeps its group.instance.id until its session
			// times out.
			LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
			if (context.stopping()) {
				throw RecordFetcher.stoppedWhileJoining();
			}
		}
	}

	private static <T> KafkaReader<T> connect(SourceSettings<T> settings, AtomicBoolean needsClassic,
			ReadContext context) {
		KafkaConsumerBuilder<String, T> builder = ClientSettings.consumer(settings, context.bounded());
		String reset = OffsetResolver.resetOf(builder.properties());
		boolean tryingNewProtocol = ClientSettings.fix(builder, needsClassic.get());
		ClusterConnection cluster = new ClusterConnection(settings.connection(), ByteClients.settingsWithLogin(builder),
				ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
		RawDeserializer deserializer = new RawDeserializer();
		ByteConsumer<String, T> client = null;
		try {
			client = ByteClients.consumer(builder, deserializer);
			// The topics' ids need an admin client, which connects while the consumer
			// does.
			cluster.connectAdmin(context.threads("admin"));
			return new KafkaReader<>(settings, context, client, cluster, deserializer, reset);
		}
		catch (RuntimeException ex) {
			SluiceException failure = cluster.explain("read " + settings.topics(), ex);
			if (client != null) {
				closeAfter(failure, client, cluster);
			}
			if (tryingNewProtocol && Stream
				.of(UnsupportedVersionException.class, GroupIdNotFoundException.class,
						InconsistentGroupProtocolException.class)
				.anyMatch((refusal) -> Failures.isCausedBy(ex, refusal))) {
				needsClassic.set(true);
				return connect(settings, needsClassic, context);
			}
			throw failure;
		}
	}

	private static void closeAfter(SluiceException failure, ByteConsumer<?, ?> client, ClusterConnection cluster) {
		try {
			cluster.closeWith(() -> client.close(cluster.closeTimeout()));
		}
		catch (KafkaException ex) {
			failure.addSuppressed(ex);
		}
	}

	private List<TopicPartition> findPartitions() {
		List<TopicPartition> partitions = new ArrayList<>();
		for (String topic : this.settings.topics()) {
			List<PartitionInfo> found = this.client.client().partitionsFor(topic);
			this.cluster.identify(this.client.clusterId());
			// A dead-letter topic exists only once there is a dead letter.
			if (found.isEmpty() && this.settings.replayed() == null) {
				throw this.cluster.missing(topic, null);
			}
			found.forEach((partition) -> partitions.add(new TopicPartition(topic, partition.partition())));
		}
		return partitions;
	}

	@Override
	public List<Batch<byte[]>> poll() {
		return this.cluster.call(this.action, this.fetcher::poll);
	}

	@Override
	public void keepAlive() {
		this.cluster.call(this.action, this.fetcher::keepAlive);
	}

	@Override
	public State state() {
		return this.empty ? State.ENDED : this.fetcher.state();
	}

	@Override
	public long sizeOf(Message<byte[]> record) {
		byte[] key = record.keyBytes();
		int size = (record.isTombstone() ? 0 : record.value().length) + ((key != null) ? key.length : 0);
		for (int i = 0; i < record.headers().size(); i++) {
			Header header = record.headers().get(i);
			size += HeaderLists.sizeOf(header.name(), header.value());
		}
		return size;
	}

	@Override
	public @Nullable Message<T> decode(Message<byte[]> record) {
		return this.decoder.decode(original(record));
	}

	@Override
	public boolean concurrent() {
		return this.decoder.isConcurrent();
	}

	@Override
	public byte[] bytesOf(byte[] value) {
		return value;
	}

	@Override
	public Message<byte[]> original(Message<byte[]> record) {
		return (this.settings.replayed() != null) ? DeadLetterHeaders.restore(record) : record;
	}

	GroupMember group() {
		return this.group;
	}

	@Override
	public String groupId() {
		return this.group.id();
	}

	@Override
	public Position positionAt(Partition partition, long offset) {
		return KafkaPositions.of(this.group, partition, offset);
	}

	@Override
	public String positionKind() {
		return TopicOffset.KIND;
	}

	@Override
	public Position beginningOf(Partition partition) {
		return positionAt(partition, 0);
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		this.group.commit(checkpoint);
	}

	@Override
	public long remaining() {
		return this.group.remaining();
	}

	@Override
	public OptionalLong unread() {
		return this.fetcher.unread();
	}

	@Override
	public void close() {
		this.fetcher.leave();
		this.cluster.closeWith(() -> this.client.close(this.cluster.closeTimeout()));
	}

}
