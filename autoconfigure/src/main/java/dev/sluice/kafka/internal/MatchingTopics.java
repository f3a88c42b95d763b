package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.ReadContext;

/**
 * Finds the topics that match a source's pattern. It leaves out what the network writes
 * itself, because reading that would never end.
 */
final class MatchingTopics {

	private static final Logger logger = LoggerFactory.getLogger(MatchingTopics.class);

	private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(5);

	private final SourceSettings<?> settings;

	private final ClusterConnection cluster;

	private final ReadContext context;

	private final Set<String> ownTopics = new HashSet<>();

	private final long interval;

	private long lastListing = System.nanoTime();

	private @Nullable CompletableFuture<Set<String>> listing;

	MatchingTopics(SourceSettings<?> settings, ClusterConnection cluster, ReadContext context) {
		this.settings = settings;
		this.cluster = cluster;
		this.context = context;
		this.interval = Math.min(LONGEST_INTERVAL.toNanos(), TimeUnit.MILLISECONDS.toNanos(ClientSettings
			.number(cluster.settings(), ConsumerConfig.METADATA_MAX_AGE_CONFIG, LONGEST_INTERVAL.toMillis())));
		cluster.identifyByAdmin();
		for (Object resource : context.destinationResources()) {
			if (resource instanceof DeadLetterTopics letters && letters.named() != null) {
				this.ownTopics.add(letters.named());
			}
			// A copy to another cluster may well keep its topic's name.
			if (resource instanceof DestinationSettings<?> output && settings.topics().includes(output.topic())
					&& KafkaWriter.inspect(output, ClusterConnection::clusterId).equals(cluster.clusterId())) {
				this.ownTopics.add(output.topic());
			}
		}
	}

	boolean includes(String topic) {
		if (this.settings.repair() instanceof Repair.Replay replay) {
			return DeadLetterTopics.isDefaultFor(replay.letters().topics(), topic);
		}
		return this.settings.topics().reads(topic) && !this.ownTopics.contains(topic);
	}

	/** Lists the topics. A stream waits until there is one. */
	List<String> list() {
		List<String> found = listNow();
		if (found.isEmpty() && !(this.settings.repair() instanceof Repair.Replay)) {
			logger.warn("{}: no topic matches the pattern {}{}", this.context.runName(),
					this.settings.topics().pattern(), this.context.bounded() ? "" : ", so the stream waits for one");
		}
		while (found.isEmpty() && !this.context.bounded()) {
			LockSupport.parkNanos(this.interval / 5);
			if (this.context.stopping()) {
				throw RunStarter.stoppedWhileJoining();
			}
			found = listNow();
		}
		return found;
	}

	private List<String> listNow() {
		return matching(this.cluster.ask("list the topics", (admin) -> admin.listTopics().names()));
	}

	private List<String> matching(Set<String> all) {
		return all.stream().filter(this::includes).sorted().toList();
	}

	/**
	 * Lists the topics now and then, and never waits for the answer. Brokers that do not
	 * answer are noticed elsewhere.
	 * @return the topics of an answer that has just come, and else none
	 */
	List<String> poll() {
		CompletableFuture<Set<String>> asked = this.listing;
		if (asked != null && asked.isDone()) {
			this.listing = null;
			this.lastListing = System.nanoTime();
			return matching(asked.exceptionally((failure) -> Set.of()).join());
		}
		if (asked == null && System.nanoTime() - this.lastListing >= this.interval) {
			this.listing = this.cluster.admin().listTopics().names().toCompletionStage().toCompletableFuture();
		}
		return List.of();
	}

}
