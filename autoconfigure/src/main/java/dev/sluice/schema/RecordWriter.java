package dev.sluice.schema;

import java.util.Arrays;

import dev.sluice.schema.WriterSchemas.Binding;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows for one client. What it remembers holds for that client's cluster only.
 *
 * @param <T> the type of the rows
 */
final class RecordWriter<T> {

	private final JsonCodec<T> codec;

	private final WriterSchemas schemas;

	private final Subjects subjects;

	private final String headerName;

	private final BoundedCache<Use, Binding> bindings = new BoundedCache<>();

	// Spares nearly every row the cache. A race is harmless: a binding is immutable.
	private @Nullable Binding last;

	RecordWriter(JsonCodec<T> codec, WriterSchemas schemas, Subjects subjects) {
		this.codec = codec;
		this.schemas = schemas;
		this.subjects = subjects;
		this.headerName = SchemaId.headerName(subjects.key());
	}

	byte[] write(String topic, @Nullable Headers headers, T row) {
		Binding binding = binding(topic, row.getClass());
		byte[] json = json(row, binding);
		byte[] id = binding.idBytes();
		if (binding.id().guid() != null) {
			setHeader(headers, id);
			return json;
		}
		// A reader would believe a header left from an earlier topic, not the prefix.
		if (headers != null && headers.lastHeader(this.headerName) != null) {
			headers.remove(this.headerName);
		}
		byte[] framed = new byte[id.length + json.length];
		System.arraycopy(json, 0, framed, id.length, json.length);
		System.arraycopy(id, 0, framed, 0, id.length);
		return framed;
	}

	private Binding binding(String topic, Class<?> rowClass) {
		Binding binding = this.last;
		if (binding == null || binding.rowClass() != rowClass || !binding.topic().equals(topic)) {
			binding = this.bindings.get(new Use(topic, rowClass),
					(use) -> this.schemas.bind(this.subjects, topic, rowClass));
			this.last = binding;
		}
		return binding;
	}

	private byte[] json(T row, Binding binding) {
		try {
			byte[] json = (row instanceof byte[] raw) ? raw : this.codec.write(row);
			if (binding.validator() != null) {
				binding.validator().check(SchemaText.parse(json, 0, json.length), binding.id());
			}
			return json;
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

	private void setHeader(@Nullable Headers headers, byte[] id) {
		if (headers == null) {
			throw new InvalidConfigurationException(
					"The schema id is set to go in a header, and the serializer was called without headers");
		}
		// The headers of a record that is sent again are read-only, and already right.
		Header present = headers.lastHeader(this.headerName);
		if (present == null || !Arrays.equals(present.value(), id)) {
			headers.remove(this.headerName).add(this.headerName, id.clone());
		}
	}

	private record Use(String topic, Class<?> rowClass) {

	}

}
