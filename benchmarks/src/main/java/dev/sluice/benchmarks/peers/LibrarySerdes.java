package dev.sluice.benchmarks.peers;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Set;

import com.google.protobuf.Message;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Serdes of generated classes on Avro's and Protobuf's own readers and writers, all
 * reused. They ask no registry, and skip the schema id unread.
 */
public final class LibrarySerdes {

	public static final int ORDER_ID = 1;

	public static final int INVOICE_ID = 2;

	private static final int ID_LENGTH = 5;

	static {
		ClassSecurityValidator.setGlobal(
				ClassSecurityValidator.composite(ClassSecurityValidator.DEFAULT, Set.<Class<?>>of(shop.avro.Order.class,
						shop.avro.Address.class, shop.avro.Line.class, shop.avro.Invoice.class)::contains));
	}

	private LibrarySerdes() {
	}

	static boolean handle(Class<?> type) {
		return type.getName().startsWith("shop.");
	}

	/** Creates a serializer that any number of threads may share. */
	public static <T> Serializer<T> serializer(Class<T> type, int id) {
		if (Message.class.isAssignableFrom(type)) {
			return (topic, row) -> {
				byte[] payload = ((Message) row).toByteArray();
				return ByteBuffer.allocate(ID_LENGTH + 1 + payload.length)
					.putInt(1, id)
					.put(ID_LENGTH + 1, payload)
					.array();
			};
		}
		ThreadLocal<AvroWriter<T>> writers = ThreadLocal.withInitial(() -> new AvroWriter<>(type, id));
		return (topic, row) -> writers.get().write(row);
	}

	/** Creates a deserializer of orders for one thread. */
	public static <T> Deserializer<T> deserializer(Class<T> type) {
		return new Reader<>(type);
	}

	private static final class AvroWriter<T> {

		private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

		private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(this.bytes, null);

		private final SpecificDatumWriter<T> writer;

		private final byte[] prefix;

		AvroWriter(Class<T> type, int id) {
			this.writer = new SpecificDatumWriter<>(type);
			this.prefix = ByteBuffer.allocate(ID_LENGTH).putInt(1, id).array();
		}

		byte[] write(T row) {
			try {
				this.bytes.reset();
				this.encoder.writeFixed(this.prefix);
				this.writer.write(row, this.encoder);
				this.encoder.flush();
				return this.bytes.toByteArray();
			}
			catch (IOException ex) {
				throw new UncheckedIOException(ex);
			}
		}

	}

	private static final class Reader<T> implements Deserializer<T> {

		private final Class<T> type;

		private final @Nullable SpecificDatumReader<T> avro;

		private @Nullable BinaryDecoder decoder;

		Reader(Class<T> type) {
			this.type = type;
			this.avro = Message.class.isAssignableFrom(type) ? null : new SpecificDatumReader<>(type);
			if (this.avro != null) {
				this.avro.getData().setFastReaderEnabled(true);
			}
		}

		@Override
		public T deserialize(String topic, byte[] data) {
			return read(data, ID_LENGTH, data.length - ID_LENGTH);
		}

		@Override
		public T deserialize(String topic, Headers headers, ByteBuffer data) {
			return read(data.array(), data.arrayOffset() + data.position() + ID_LENGTH, data.remaining() - ID_LENGTH);
		}

		private T read(byte[] data, int offset, int length) {
			try {
				if (this.avro == null) {
					return this.type.cast(shop.proto.Order.parser().parseFrom(data, offset + 1, length - 1));
				}
				this.decoder = DecoderFactory.get().binaryDecoder(data, offset, length, this.decoder);
				return this.avro.read(null, this.decoder);
			}
			catch (IOException ex) {
				throw new UncheckedIOException(ex);
			}
		}

	}

}
