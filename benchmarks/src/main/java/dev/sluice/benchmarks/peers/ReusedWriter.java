package dev.sluice.benchmarks.peers;

import java.io.IOException;
import java.io.UncheckedIOException;

import com.fasterxml.jackson.databind.ObjectWriter;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Writes JSON with one writer, and adds no headers.
 */
final class ReusedWriter<T> implements Serializer<T> {

	private final ObjectWriter writer;

	ReusedWriter(Class<T> type) {
		this.writer = ReusedReader.MAPPER.writerFor(type);
	}

	@Override
	public byte[] serialize(String topic, T row) {
		try {
			return this.writer.writeValueAsBytes(row);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
