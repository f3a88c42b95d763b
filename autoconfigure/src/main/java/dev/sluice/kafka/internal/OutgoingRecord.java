package dev.sluice.kafka.internal;

import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Output;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * An encoded row. It may be written again after it was refused.
 *
 * @param sender what sends it
 * @param record the record
 * @param size its size in a batch of its own, before compression
 * @param limits what its topic accepts, unless an interceptor has chosen another topic
 * @param origin the source record, or {@code null} for a dead letter
 * @param interceptor is told the outcome
 */
record OutgoingRecord(RecordSender sender, ProducerRecord<byte[], byte[]> record, long size,
		@Nullable TopicLimits limits, @Nullable Origin origin,
		@Nullable ProducerInterceptor<?, ?> interceptor) implements Output {

	@Override
	public void write(Ack ack) {
		this.sender.send(this, ack);
	}

	boolean mayBeRefused() {
		return this.limits != null && this.limits.mayRefuse(this.record, this.size);
	}

}
