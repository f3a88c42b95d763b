package dev.sluice.schema;

import java.time.Duration;
import java.util.Set;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.RegistryApi.UnknownSchemaException;
import dev.sluice.schema.internal.BoundedCache;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.PayloadReader.Decoder;

/**
 * Takes the schema id off a record and decodes the rest. It serves one Kafka client,
 * since what it caches is valid only for that client's cluster.
 *
 * @param <T> the type of the rows
 */
final class RecordReader<T> {

	/**
	 * How long an unusable id is cached, so that many bad records cause few requests, and
	 * a schema that is registered later is still found.
	 */
	private static final Duration FAILURE_CACHE_TIME = Duration.ofSeconds(10);

	private final String schemaType;

	private final PayloadReader<T> payloads;

	private final @Nullable Decoder<T> withoutSchema;

	private final Set<String> ignoredRules;

	private final SubjectResolver subjects;

	private final String headerName;

	private final BoundedCache<CacheKey, Lookup<T>> lookups = new BoundedCache<>();

	// Saves the cache look-up for nearly every record. A race is harmless: it is
	// immutable.
	private @Nullable Recent<T> recent;

	RecordReader(String schemaType, PayloadReader<T> payloads, Set<String> ignoredRules, SubjectResolver subjects) {
		this.schemaType = schemaType;
		this.payloads = payloads;
		this.withoutSchema = payloads.decoderWithoutSchema();
		this.ignoredRules = ignoredRules;
		this.subjects = subjects;
		this.headerName = SchemaId.headerName(subjects.key());
	}

	@Nullable T read(String topic, @Nullable Headers headers, byte[] data, int offset, int length) {
		Header header = (headers != null) ? headers.lastHeader(this.headerName) : null;
		byte[] id = (header != null) ? header.value() : null;
		if (id != null) {
			int idLength = SchemaId.lengthAt(id, 0, id.length, "schema id header");
			return decoder(topic, id, 0).decodeWithHeader(id, idLength, data, offset, length);
		}
		int prefix = SchemaId.lengthAt(data, offset, length, this.subjects.part());
		return decoder(topic, data, offset).decode(data, offset + prefix, length - prefix);
	}

	private Decoder<T> decoder(String topic, byte[] id, int offset) {
		if (this.withoutSchema != null) {
			return this.withoutSchema;
		}
		CacheKey key = new CacheKey(topic, SchemaId.read(id, offset));
		Recent<T> recent = this.recent;
		if (recent != null && recent.key().equals(key)) {
			return recent.decoder();
		}
		Lookup<T> lookup = this.lookups.get(key, this::lookUp);
		if (lookup.isExpired()) {
			this.lookups.removeIf(key, Lookup::isExpired);
			lookup = this.lookups.get(key, this::lookUp);
		}
		if (lookup.decoder() == null) {
			throw new SerializationException(lookup.problem());
		}
		this.recent = new Recent<>(key, lookup.decoder());
		return lookup.decoder();
	}

	private Lookup<T> lookUp(CacheKey key) {
		RegistryApi api = this.subjects.registry().api();
		SchemaId id = key.id();
		try {
			RegisteredSchema registered = (id.guid() != null) ? api.byGuid(id.guid())
					: api.byId(id.id(), subjectOf(key.topic()));
			SchemaText schema = registered.schema();
			if (!schema.type().equals(this.schemaType)) {
				return Lookup.failed("The record names " + id + ", whose type is " + schema.type() + ", not "
						+ this.schemaType + schema.formatAdvice());
			}
			registered.rules().refuseForReading(id.toString(), this.ignoredRules);
			SchemaText qualified = schema.references().isEmpty() ? schema : schema.inContextOf(subjectOf(key.topic()));
			return new Lookup<>(this.payloads.decoder(api.resolve(qualified), id.toString()), "", 0);
		}
		catch (UnknownSchemaException ex) {
			return Lookup.failed(ex.getMessage() + ", which the record names");
		}
	}

	private @Nullable String subjectOf(String topic) {
		return this.subjects.of(topic, null).orElse(null);
	}

	private record CacheKey(String topic, SchemaId id) {
	}

	private record Recent<T>(CacheKey key, Decoder<T> decoder) {
	}

	/** A schema's decoder, or the reason why records that name the schema are bad. */
	private record Lookup<T>(@Nullable Decoder<T> decoder, String problem, long failedAtNanos) {

		static <T> Lookup<T> failed(String problem) {
			return new Lookup<>(null, problem, System.nanoTime());
		}

		boolean isExpired() {
			return this.decoder == null && System.nanoTime() - this.failedAtNanos > FAILURE_CACHE_TIME.toNanos();
		}

	}

}
