package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

import dev.sluice.client.KafkaConsumerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A source's checked settings.
 *
 * @param <T> the type of the rows
 * @param endpoint its cluster
 * @param topics what it reads
 * @param groupId its group
 * @param bounds which records a run reads
 * @param groupTimeout how long a run waits for the group
 * @param format its rows
 * @param context adjusts each consumer
 * @param replayed whose dead letters the topics hold, in a replay
 * @param needsClassic set once the cluster has refused the new group protocol
 */
public record SourceSpec<T>(Endpoint endpoint, List<String> topics, String groupId, Bounds bounds,
		Duration groupTimeout, RowFormat<T> format, Consumer<KafkaConsumerBuilder<String, T>> context,
		@Nullable DeadLetterTopics replayed, AtomicBoolean needsClassic) {

	public SourceSpec<T> replaying(DeadLetterTopics letters) {
		return new SourceSpec<>(this.endpoint, letters.all(), this.groupId + "-replay",
				new Bounds(Long.MAX_VALUE, null, null, this.bounds.skipGaps()), this.groupTimeout, this.format,
				this.context, letters, this.needsClassic);
	}

}
