package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.UnreleasedInstanceIdException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.ReusableReader;
import dev.sluice.internal.TopicOffset;
import dev.sluice.kafka.GroupTimeoutException;

/**
 * A source's consumer, from connecting to closing.
 *
 * @param <T> the type of the rows
 */
public final class KafkaReader<T> implements ReusableReader<byte[], T> {

	private final SourceSettings<T> settings;

	private final SourceClient<T> client;

	private final ClusterConnection cluster;

	private final RecordDecoder<T> decoder;

	private final @Nullable MatchingTopics matching;

	private final GroupMember group;

	private final RunStarter starter;

	private final RecordFetcher fetcher;

	private final IdleMember idleMember;

	private final boolean empty;

	private final boolean detached;

	private final boolean findsNewTopics;

	private final String action;

	/** While a series is out of its group, the member id that it had. */
	private @Nullable String formerMemberId;

	private KafkaReader(SourceSettings<T> settings, ReadContext context, SourceClient<T> client, String groupId,
			String reset) {
		this.settings = settings;
		this.client = client;
		this.cluster = client.cluster();
		this.detached = isDetached(settings, context);
		this.decoder = new RecordDecoder<>(settings.format(context), client.consumer());
		this.action = "read " + settings.topics();
		this.matching = (settings.topics().pattern() != null) ? new MatchingTopics(settings, this.cluster, context)
				: null;
		this.findsNewTopics = this.matching != null && !context.bounded();
		List<TopicPartition> partitions = this.cluster.call(this.action, this::findPartitions);
		KafkaConsumer<byte[], byte[]> consumer = client.consumer().client();
		// Letters that have expired do not keep the others from being listed.
		ReadRange range = (isReplay() && this.detached) ? settings.range().withSkipGaps(true) : settings.range();
		OffsetResolver resolver = new OffsetResolver(consumer, this.cluster, groupId, range, reset, context::missed);
		SourceRunState run = context.runState(settings, SourceRunState::new);
		TopicIdCheck topicIds = new TopicIdCheck(this.cluster, partitions.stream().map(TopicPartition::topic).toList(),
				this.matching != null, client.deserializer(), run, range.skipGaps());
		this.group = new GroupMember(consumer, this.cluster, groupId, partitions, resolver, topicIds,
				this.decoder::committed);
		AssignedPartitions assignment = new AssignedPartitions(consumer, context, this.group);
		ConsumerPoller poller = new ConsumerPoller(consumer, client.deserializer(), this.group, assignment);
		this.starter = new RunStarter(consumer, settings, context, this.group, assignment, poller, run);
		this.fetcher = new RecordFetcher(consumer, settings, context, this.group, assignment, poller, run);
		this.idleMember = new IdleMember(this.group);
		this.empty = partitions.isEmpty();
		if (this.empty) {
			return;
		}
		if (context.isDryRun() && context.destinationResources()
			.stream()
			.anyMatch((resource) -> resource instanceof DestinationSettings<?> output && output.transactional())) {
			this.group.useBackup(new OffsetBackup(this.group));
		}
		this.cluster.run(this.action, this.detached ? this.starter::assignAll : this.starter::join);
		this.cluster.joined();
	}

	private static boolean isDetached(SourceSettings<?> settings, ReadContext context) {
		return context.isDryRun() || settings.repair() instanceof Repair.Backfill;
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
				throw RunStarter.stoppedWhileJoining();
			}
		}
	}

	private static <T> KafkaReader<T> connect(SourceSettings<T> settings, AtomicBoolean needsClassic,
			ReadContext context) {
		KafkaConsumerBuilder<String, T> builder = ClientSettings.consumer(settings, context.bounded());
		String reset = OffsetResolver.resetOf(builder.properties());
		String groupId = String.valueOf(builder.properties().get(ConsumerConfig.GROUP_ID_CONFIG));
		if (isDetached(settings, context)) {
			ClientSettings.withoutGroup(builder);
		}
		boolean tryingNewProtocol = ClientSettings.fix(builder, needsClassic.get());
		SourceClient<T> client = SourceClient.open(settings, builder);
		try {
			// The topics' ids need an admin client, which connects while the consumer
			// does.
			client.cluster().connectAdmin(context.threads("admin"));
			return new KafkaReader<>(settings, context, client, groupId, reset);
		}
		catch (RuntimeException ex) {
			SluiceException failure = client.cluster().explain("read " + settings.topics(), ex);
			closeAfter(failure, client);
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

	private static void closeAfter(SluiceException failure, SourceClient<?> client) {
		try {
			client.close();
		}
		catch (KafkaException ex) {
			failure.addSuppressed(ex);
		}
	}

	private List<TopicPartition> findPartitions() {
		List<TopicPartition> partitions = new ArrayList<>();
		for (String topic : (this.matching != null) ? this.matching.list() : this.settings.topics().names()) {
			List<PartitionInfo> found = this.client.consumer().client().partitionsFor(topic);
			this.cluster.identify(this.client.consumer().clusterId());
			// A dead-letter topic exists only once there is a dead letter.
			if (found.isEmpty() && !isReplay()) {
				throw this.cluster.missing(topic, null);
			}
			found.forEach((partition) -> partitions.add(new TopicPartition(topic, partition.partition())));
		}
		return partitions;
	}

	@Override
	public List<Batch<byte[]>> poll() {
		if (this.findsNewTopics && this.group.topicIds().add(Objects.requireNonNull(this.matching).poll())) {
			this.starter.subscribe();
		}
		return this.cluster.call(this.action, this.fetcher::poll);
	}

	@Override
	public void keepAlive() {
		this.cluster.call(this.action, this.fetcher::keepAlive);
	}

	@Override
	public boolean idle(Duration idleFor) {
		if (this.empty || this.formerMemberId != null) {
			return !this.empty;
		}
		keepAlive();
		if (!this.idleMember.shouldLeave(idleFor)) {
			return true;
		}
		// A transactional id holds the member id, which only the new protocol keeps.
		if (ClientSettings.text(this.cluster.settings(), ConsumerConfig.GROUP_PROTOCOL_CONFIG, "").equals("classic")) {
			return false;
		}
		this.formerMemberId = this.group.metadata().memberId();
		this.starter.unsubscribe();
		return true;
	}

	@Override
	public boolean startNextRun() {
		if (this.empty
				|| (this.matching != null && !this.group.topicIds().topics().equals(Set.copyOf(this.matching.list())))
				|| !this.group.topicIds().areUnchanged(this.group.partitions().size())) {
			return false;
		}
		String former = this.formerMemberId;
		this.formerMemberId = null;
		this.cluster.run(this.action, (former != null) ? this.starter::rejoin : this.starter::moveEnds);
		return former == null || former.equals(this.group.metadata().memberId());
	}

	@Override
	public State state() {
		return this.empty ? State.ENDED : this.fetcher.state();
	}

	@Override
	public long sizeOf(Message<byte[]> record) {
		return HeaderLists.sizeOf(record);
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
		return isReplay() ? DeadLetterHeaders.restore(record) : record;
	}

	GroupMember group() {
		return this.group;
	}

	/** Says whether this reader is no member of its group, and commits nothing for it. */
	boolean isDetached() {
		return this.detached;
	}

	boolean isReplay() {
		return this.settings.repair() instanceof Repair.Replay;
	}

	/** Says whether the source's pattern would pick up a topic. */
	boolean matches(String clusterId, String topic) {
		return this.matching != null && clusterId.equals(this.cluster.clusterId()) && this.matching.includes(topic);
	}

	@Override
	public List<DeadLetter> pendingLetters(int limit) {
		if (this.empty || !(this.settings.repair() instanceof Repair.Replay replay)) {
			return List.of();
		}
		Map<TopicPartition, Long> starts = this.cluster.call(this.action, this.fetcher::starts);
		SourceSettings<T> source = this.settings;
		return this.client.scan((scan) -> new LetterList(new PendingLetters(scan, replay.letters(), starts), scan,
				limit, (work) -> SourceClient.scan(source, work)));
	}

	@Override
	public @Nullable String groupId() {
		return (this.settings.repair() instanceof Repair.Backfill) ? null : this.group.id();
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
		if (!this.detached) {
			this.group.commit(checkpoint);
		}
	}

	@Override
	public long remaining() {
		return (groupId() != null) ? this.group.remaining() : 0;
	}

	@Override
	public OptionalLong unread() {
		return this.fetcher.unread();
	}

	@Override
	public void close() {
		this.fetcher.leave();
		this.client.close();
	}

}
