package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.internal.ByteClients;
import dev.sluice.client.internal.ByteConsumer;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * A source's consumer, from connecting to closing.
 *
 * @param <T> the type of the rows
 */
public final class KafkaReader<T> implements Reader<byte[], T> {

	private final SourceSpec<T> spec;

	private final ByteConsumer<String, T> client;

	private final Brokers brokers;

	private final RecordDecoder<T> decoder;

	private final Membership group;

	private final Fetcher fetcher;

	private final boolean empty;

	private final String action;

	private KafkaReader(SourceSpec<T> spec, ReadContext context, ByteConsumer<String, T> client, Brokers brokers,
			PollBudget budget, String reset) {
		this.spec = spec;
		this.client = client;
		this.brokers = brokers;
		this.decoder = new RecordDecoder<>(spec.format(), client);
		this.action = "read " + spec.topics();
		List<TopicPartition> partitions = brokers.call(this.action, this::findPartitions);
		String groupId = String.valueOf(brokers.settings().get(ConsumerConfig.GROUP_ID_CONFIG));
		LogOffsets logs = new LogOffsets(client.client(), brokers, groupId, spec.bounds(), reset, context::missed);
		this.group = new Membership(client.client(), brokers, groupId, partitions, logs, this.decoder::committed);
		this.fetcher = new Fetcher(client.client(), spec, context, budget, this.group, logs, partitions);
		this.empty = partitions.isEmpty();
		if (!this.empty) {
			brokers.call(this.action, this.fetcher::join);
			brokers.joined();
		}
	}

	public static <T> KafkaReader<T> open(SourceSpec<T> spec, ReadContext context) {
		KafkaConsumerBuilder<String, T> builder = ClientSettings.consumer(spec, context.bounded());
		String reset = LogOffsets.resetOf(builder.properties());
		boolean tryingNewProtocol = ClientSettings.fix(builder, spec.needsClassic().get());
		Brokers brokers = new Brokers(spec.endpoint(), ByteClients.settingsWithLogin(builder),
				ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG);
		PollBudget budget = new PollBudget();
		ByteConsumer<String, T> client = null;
		try {
			client = ByteClients.consumer(builder, budget);
			return new KafkaReader<>(spec, context, client, brokers, budget, reset);
		}
		catch (RuntimeException ex) {
			SluiceException failure = brokers.explain("read " + spec.topics(), ex);
			if (client != null) {
				closeAfter(failure, client, brokers);
			}
			if (tryingNewProtocol && Stream
				.of(UnsupportedVersionException.class, GroupIdNotFoundException.class,
						InconsistentGroupProtocolException.class)
				.anyMatch((refusal) -> Brokers.isCausedBy(ex, refusal))) {
				spec.needsClassic().set(true);
				return open(spec, context);
			}
			throw failure;
		}
	}

	private static void closeAfter(SluiceException failure, ByteConsumer<?, ?> client, Brokers brokers) {
		try {
			brokers.closeWith(() -> client.close(brokers.closeTimeout()));
		}
		catch (KafkaException ex) {
			failure.addSuppressed(ex);
		}
	}

	private List<TopicPartition> findPartitions() {
		List<TopicPartition> partitions = new ArrayList<>();
		for (String topic : this.spec.topics()) {
			List<PartitionInfo> found = this.client.client().partitionsFor(topic);
			this.brokers.identify(this.client.clusterId());
			// A dead-letter topic exists only once there is a dead letter.
			if (found.isEmpty() && this.spec.replayed() == null) {
				throw this.brokers.missing(topic, null);
			}
			found.forEach((partition) -> partitions.add(new TopicPartition(topic, partition.partition())));
		}
		return partitions;
	}

	@Override
	public List<Batch<byte[]>> poll() {
		return this.brokers.call(this.action, this.fetcher::poll);
	}

	@Override
	public void keepAlive() {
		this.brokers.call(this.action, () -> this.fetcher.idle(Duration.ZERO));
	}

	@Override
	public State state() {
		return this.empty ? State.ENDED : this.fetcher.state();
	}

	@Override
	public int sizeOf(Message<byte[]> record) {
		byte[] key = record.keyBytes();
		int size = (record.isTombstone() ? 0 : record.value().length) + ((key != null) ? key.length : 0);
		for (int i = 0; i < record.headers().size(); i++) {
			byte[] value = record.headers().get(i).value();
			size += 64 + ((value != null) ? value.length : 0);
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
		return (this.spec.replayed() != null) ? DeadLetterHeaders.restore(record) : record;
	}

	@Override
	public Group group() {
		return this.group;
	}

	@Override
	public OptionalLong unread() {
		return this.fetcher.unread();
	}

	@Override
	public void close() {
		this.fetcher.leave();
		this.brokers.closeWith(() -> this.client.close(this.brokers.closeTimeout()));
	}

}
