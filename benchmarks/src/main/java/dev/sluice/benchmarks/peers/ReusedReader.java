package dev.sluice.benchmarks.peers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;

/**
 * Parses straight from the fetched buffer, with one reader.
 *
 * @param <T> the type of the rows
 */
public final class ReusedReader<T> implements Deserializer<T> {

	static final ObjectMapper MAPPER = new ObjectMapper().registerModule(new JavaTimeModule())
		.disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
		.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

	private ObjectReader reader;

	/** For Kafka, which names the type in {@link #configure}. */
	public ReusedReader() {
		this.reader = MAPPER.reader();
	}

	ReusedReader(Class<T> type) {
		this.reader = MAPPER.readerFor(type);
	}

	@Override
	public void configure(Map<String, ?> settings, boolean isKey) {
		if (settings.get(JacksonJsonDeserializer.VALUE_DEFAULT_TYPE) instanceof Class<?> type) {
			this.reader = MAPPER.readerFor(type);
		}
	}

	@Override
	public T deserialize(String topic, byte[] data) {
		return read(data, 0, data.length);
	}

	@Override
	public T deserialize(String topic, Headers headers, ByteBuffer data) {
		return read(data.array(), data.arrayOffset() + data.position(), data.remaining());
	}

	private T read(byte[] bytes, int offset, int length) {
		try {
			return this.reader.readValue(bytes, offset, length);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
