package dev.sluice.schema;

import java.time.Duration;
import java.util.Arrays;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schema.RegistryApi.UnknownSchemaException;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows for one client. What it remembers holds for that client's cluster only.
 *
 * @param <T> the type of the rows
 */
final class RecordReader<T> {

	/** Keeps a flood of bad records off the registry, yet lets a late schema appear. */
	private static final Duration REMEMBER_REFUSAL = Duration.ofSeconds(10);

	private final @Nullable JsonCodec<T> codec;

	private final boolean validate;

	private final Subjects subjects;

	private final String headerName;

	private final String part;

	private final BoundedCache<Use, Verdict> verdicts = new BoundedCache<>();

	/** Without a codec the rows are the JSON's bytes. */
	RecordReader(@Nullable JsonCodec<T> codec, boolean validate, Subjects subjects) {
		this.codec = codec;
		this.validate = validate;
		this.subjects = subjects;
		this.headerName = SchemaId.headerName(subjects.key());
		this.part = subjects.key() ? "key" : "value";
	}

	@Nullable T read(String topic, @Nullable Headers headers, byte[] data, int offset, int length) {
		Header header = (headers != null) ? headers.lastHeader(this.headerName) : null;
		byte[] id = (header != null) ? header.value() : null;
		if (id != null) {
			SchemaId.lengthAt(id, 0, id.length, "schema id header");
			return row(topic, this.validate ? SchemaId.read(id, 0) : null, data, offset, length);
		}
		int prefix = SchemaId.lengthAt(data, offset, length, this.part);
		return row(topic, this.validate ? SchemaId.read(data, offset) : null, data, offset + prefix, length - prefix);
	}

	@SuppressWarnings("unchecked") // There is no codec only where T is byte[].
	private @Nullable T row(String topic, @Nullable SchemaId checkAgainst, byte[] json, int offset, int length) {
		try {
			if (checkAgainst != null) {
				JsonNode tree = SchemaText.parse(json, offset, length);
				validator(new Use(topic, checkAgainst)).check(tree, checkAgainst);
			}
			return (this.codec != null) ? this.codec.read(json, offset, length)
					: (T) Arrays.copyOfRange(json, offset, offset + length);
		}
		catch (JsonException ex) {
			throw new SerializationException(ex.getMessage(), ex);
		}
	}

	private RowValidator validator(Use use) {
		Verdict verdict = this.verdicts.get(use, this::judge);
		if (verdict.isStale()) {
			this.verdicts.removeIf(use, Verdict::isStale);
			verdict = this.verdicts.get(use, this::judge);
		}
		if (verdict.validator() == null) {
			throw new SerializationException(verdict.refusal());
		}
		return verdict.validator();
	}

	private Verdict judge(Use use) {
		RegistryClient registry = this.subjects.registry();
		try {
			RegisteredSchema schema = (use.id().guid() != null) ? registry.api().byGuid(use.id().guid())
					: registry.api().byId(use.id().id(), this.subjects.of(use.topic(), null).orElse(null));
			return schema.isJson() ? new Verdict(registry.validator(schema.text()), "", 0) : Verdict
				.refusal("The record names " + use.id() + ", which is " + schema.type() + ", not JSON Schema");
		}
		catch (UnknownSchemaException ex) {
			return Verdict.refusal(ex.getMessage() + ", which the record names");
		}
	}

	private record Use(String topic, SchemaId id) {

	}

	private record Verdict(@Nullable RowValidator validator, String refusal, long sinceNanos) {

		static Verdict refusal(String reason) {
			return new Verdict(null, reason, System.nanoTime());
		}

		boolean isStale() {
			return this.validator == null && System.nanoTime() - this.sinceNanos > REMEMBER_REFUSAL.toNanos();
		}

	}

}
