package dev.sluice.kafka.internal;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

import dev.sluice.client.KafkaProducerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A destination's checked settings.
 *
 * @param <T> the type of the rows
 * @param endpoint its cluster
 * @param topic what it writes
 * @param format its rows
 * @param key gives a row's own key
 * @param keepTimestamps whether rows keep their record's time
 * @param transactional whether it writes in transactions
 * @param batchSize the most source records in a transaction
 * @param transactionalIdPrefix how made-up transactional ids start
 * @param context adjusts each producer
 * @param knownLimits what an earlier run has learnt of the topic
 */
public record DestinationSpec<T>(Endpoint endpoint, String topic, RowFormat<T> format,
		@Nullable Function<? super T, ? extends @Nullable Object> key, boolean keepTimestamps, boolean transactional,
		long batchSize, String transactionalIdPrefix, Consumer<KafkaProducerBuilder<String, T>> context,
		AtomicReference<@Nullable TopicLimits> knownLimits) {

}
