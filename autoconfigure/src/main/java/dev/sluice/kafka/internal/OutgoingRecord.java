package dev.sluice.kafka.internal;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Output;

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

	/** Tells the topic's limits that the broker has accepted this record. */
	void accepted() {
		if (this.limits != null) {
			this.limits.accepted(TopicLimits.RecordShape.of(this));
		}
	}

	/**
	 * Tells the topic's limits of a refusal.
	 * @return whether this very record is what the broker objected to
	 */
	boolean refused(Exception failure) {
		return this.limits != null && this.limits.refused(TopicLimits.RecordShape.of(this), failure);
	}

}
