package dev.sluice.flow.spi;

import java.util.List;

import dev.sluice.flow.Message;

/**
 * Records of one partition, as they were read.
 *
 * @param <R> their values before decoding
 * @param partition the partition
 * @param records the records in order; none where only the offset has moved
 * @param nextOffset what to commit once they are finished
 */
public record Batch<R>(Partition partition, List<Message<R>> records, long nextOffset) {

}
