package dev.sluice.schema;

import java.util.Arrays;

import dev.sluice.schema.WriterSchemaResolver.Binding;
import dev.sluice.schema.internal.BoundedCache;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a row and adds its schema id. It serves one Kafka client, since what it caches
 * is valid only for that client's cluster.
 *
 * @param <T> the type of the rows
 */
final class RecordWriter<T> {

	private final WriterSchemaResolver<T> schemas;

	private final SubjectResolver subjects;

	private final String headerName;

	private final BoundedCache<CacheKey, Binding<T>> bindings = new BoundedCache<>();

	// Saves the cache look-up for nearly every row. A race is harmless:
	// bindings are immutable.
	private @Nullable Binding<T> last;

	RecordWriter(WriterSchemaResolver<T> schemas, SubjectResolver subjects) {
		this.schemas = schemas;
		this.subjects = subjects;
		this.headerName = SchemaId.headerName(subjects.key());
	}

	byte[] write(String topic, @Nullable Headers headers, T row) {
		Binding<T> binding = binding(topic, row);
		byte[] payload = binding.encoder().apply(row);
		byte[] id = binding.idBytes();
		if (binding.id().guid() != null) {
			setHeader(headers, id);
			return payload;
		}
		// Readers prefer the header to the prefix, so one from the input topic must go.
		if (headers != null && headers.lastHeader(this.headerName) != null) {
			headers.remove(this.headerName);
		}
		byte[] framed = new byte[id.length + payload.length];
		System.arraycopy(payload, 0, framed, id.length, payload.length);
		System.arraycopy(id, 0, framed, 0, id.length);
		return framed;
	}

	private Binding<T> binding(String topic, T row) {
		Object rowType = this.schemas.typeOf(row);
		Binding<T> binding = this.last;
		if (binding == null || !binding.rowType().equals(rowType) || !binding.topic().equals(topic)) {
			binding = this.bindings.get(new CacheKey(topic, rowType),
					(key) -> this.schemas.bind(this.subjects, topic, row));
			this.last = binding;
		}
		return binding;
	}

	private void setHeader(@Nullable Headers headers, byte[] id) {
		if (headers == null) {
			throw new InvalidConfigurationException(
					"The schema id is set to go in a header, and the serializer was called without headers");
		}
		// The headers of a record that is sent again are read-only, and
		// already have the id.
		Header present = headers.lastHeader(this.headerName);
		if (present == null || !Arrays.equals(present.value(), id)) {
			headers.remove(this.headerName).add(this.headerName, id.clone());
		}
	}

	private record CacheKey(String topic, Object rowType) {

	}

}
