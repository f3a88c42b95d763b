package dev.sluice.kafka.internal;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.internal.Threads;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * Checks one run's records against its topic's limits, which it takes from a recent run
 * or asks for.
 */
final class TopicLimitCheck {

	private final DestinationSettings<?> spec;

	private final AtomicReference<@Nullable TopicLimits> knownLimits;

	private final ClusterConnection cluster;

	private volatile CompletableFuture<TopicLimits> limits;

	private volatile boolean inherited;

	/**
	 * @param partitions gives the topic's partitions, whose leaders a first run waits for
	 */
	TopicLimitCheck(DestinationSettings<?> spec, AtomicReference<@Nullable TopicLimits> knownLimits,
			ClusterConnection cluster, String runName, Supplier<List<PartitionInfo>> partitions) {
		this.spec = spec;
		this.knownLimits = knownLimits;
		this.cluster = cluster;
		TopicLimits known = knownLimits.get();
		this.inherited = known != null && known.isFresh();
		// Asked while the producer connects and the reader gets its partitions.
		this.limits = this.inherited ? CompletableFuture.completedFuture(known) : CompletableFuture.supplyAsync(() -> {
			cluster.awaitLeaders(partitions);
			return ask();
		}, (ask) -> Threads.daemons(runName, "limits").newThread(ask).start());
	}

	/**
	 * Refuses a record that the topic would.
	 * @return false if it fits only if it compresses well
	 */
	boolean fits(ProducerRecord<byte[], byte[]> record) {
		boolean secondHand = this.inherited;
		TopicLimits current = limits();
		try {
			return current.check(record);
		}
		catch (InvalidRowException ex) {
			if (!secondHand && current.isFresh()) {
				throw ex;
			}
			// The limit may have been raised since, perhaps for this very row.
			return askAgain().check(record);
		}
	}

	private TopicLimits limits() {
		try {
			return this.limits.join();
		}
		catch (CompletionException ex) {
			return askAgain();
		}
	}

	private TopicLimits askAgain() {
		TopicLimits asked = ask();
		this.limits = CompletableFuture.completedFuture(asked);
		this.inherited = false;
		return asked;
	}

	private TopicLimits ask() {
		TopicLimits asked = TopicLimits.of(this.spec.topic(), this.cluster);
		this.knownLimits.set(asked);
		return asked;
	}

}
