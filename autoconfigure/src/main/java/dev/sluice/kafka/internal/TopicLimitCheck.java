package dev.sluice.kafka.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.RunContext;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Checks a run's records against the limits of their topic. A short run takes the limits
 * from a recent run of its destination, and any other asks the broker.
 */
final class TopicLimitCheck {

	/**
	 * Less than one batch, so that outdated limits are replaced before a second is sent.
	 */
	private static final long BYTES_ON_INHERITED_LIMITS = 128 << 10;

	private final String topic;

	private final ClusterConnection cluster;

	private final AtomicReference<@Nullable TopicLimits> ofDestination;

	/** The limits that this run has asked for, with all that it has learnt since. */
	private final AtomicReference<@Nullable TopicLimits> ofRun;

	private final CompletableFuture<TopicLimits> initial;

	private final AtomicLong checkedBytes = new AtomicLong();

	TopicLimitCheck(String topic, ClusterConnection cluster, AtomicReference<@Nullable TopicLimits> ofDestination,
			RunContext context, BackgroundThread background, IntSupplier partitions) {
		this.topic = topic;
		this.cluster = cluster;
		this.ofDestination = ofDestination;
		this.ofRun = context.<AtomicReference<@Nullable TopicLimits>>runState(ofDestination, AtomicReference::new);
		TopicLimits known = ofDestination.get();
		// This runs while the producer connects and the reader gets its partitions.
		this.initial = (known != null && known.isFresh()) ? CompletableFuture.completedFuture(known)
				: background.submit(() -> {
					cluster.admin();
					new TopicAdmin(cluster).awaitLeaders(topic, partitions.getAsInt());
					return ask(this.ofRun.get());
				});
	}

	/**
	 * Refuses a record that the topic would refuse.
	 * @return the limits that the record has passed
	 */
	TopicLimits check(ProducerRecord<byte[], byte[]> record, long size) {
		TopicLimits own = this.ofRun.get();
		TopicLimits limits = (own != null) ? own : initial(size);
		RowRefusedException refusal = limits.refusalOf(record, size);
		if (refusal != null && !(limits.equals(this.ofRun.get()) && limits.isFresh())) {
			// The limit may have been raised since, perhaps for this very row.
			limits = ask(own);
			refusal = limits.refusalOf(record, size);
		}
		if (refusal != null) {
			throw refusal;
		}
		return limits;
	}

	private TopicLimits initial(long size) {
		try {
			TopicLimits limits = this.initial.join();
			return (this.checkedBytes.addAndGet(size) > BYTES_ON_INHERITED_LIMITS) ? ask(null) : limits;
		}
		catch (CompletionException ex) {
			return ask(null);
		}
	}

	/** Asks the broker, unless another thread has just replaced the outdated limits. */
	private synchronized TopicLimits ask(@Nullable TopicLimits outdated) {
		TopicLimits current = this.ofRun.get();
		if (current == null || current.equals(outdated)) {
			current = TopicLimits.of(this.topic, this.cluster);
			this.ofRun.set(current);
			this.ofDestination.set(current);
		}
		return current;
	}

}
