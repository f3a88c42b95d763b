package dev.sluice.serde.internal;

import java.lang.reflect.Type;
import java.util.concurrent.Callable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and writes trees, records and beans straight from and to bytes, in about half the
 * time that a mapper takes.
 * <p>
 * It is decided once, for reading and for writing, whether the mapper's settings and all
 * the classes that a row can hold are on the lists in {@link KnownSettings} and
 * {@link KnownClasses}. If not, the mapper does all the work. The mapper also takes each
 * whole record that has an unusual value or an error, so every error is the mapper's.
 *
 * @param <T> the type of the rows
 */
public final class DirectCodec<T> implements JsonCodec<T> {

	private static final Logger logger = LoggerFactory.getLogger(DirectCodec.class);

	private final JsonCodec<T> mapper;

	private final @Nullable Reading reading;

	private final @Nullable ValueWriter writer;

	/** A hint, which threads overwrite without synchronization. */
	private int expectedSize = 256;

	private DirectCodec(JsonCodec<T> mapper, MapperView view, Class<?> type) {
		this.mapper = mapper;
		this.reading = plan("read", type, () -> {
			MapperSettings settings = view.settings();
			KnownSettings.checkForReading(settings);
			return new Reading(
					(type == JsonNode.class) ? new TreeReader() : new ValueReaders(view, settings).bean(type),
					settings.limits().safeLength());
		});
		this.writer = plan("written", type, () -> {
			MapperSettings settings = view.settings();
			KnownSettings.checkForWriting(settings, view);
			return (type == JsonNode.class) ? new TreeWriter() : new ValueWriters(view, settings).bean(type);
		});
	}

	/**
	 * Puts the direct codec in front of a mapper's.
	 * @param type the type of the rows. For a {@link JsonNode}, the mapper must be
	 * Sluice's default.
	 * @param view describes the mapper
	 * @return the direct codec, or the mapper's if it would have nothing to do
	 */
	public static JsonCodec<Object> around(Type type, MapperView view) {
		JsonCodec<Object> mapper = view.codecOf(type);
		if (type instanceof Class<?> raw && (raw == JsonNode.class || KnownClasses.mayBeBean(raw))) {
			DirectCodec<Object> direct = new DirectCodec<>(mapper, view, raw);
			return (direct.readsDirectly() || direct.writesDirectly()) ? direct : mapper;
		}
		return mapper;
	}

	private static <P> @Nullable P plan(String verb, Class<?> type, Callable<P> planner) {
		try {
			return planner.call();
		}
		catch (Exception | LinkageError ex) {
			// Other failures come from a class that the module system hides or that the
			// mapper will refuse itself, or from a Jackson with another API.
			logger.debug("{} is {} by the mapper, because {}", type.getName(), verb,
					(ex instanceof NeedsMapperException) ? ex.getMessage() : "of a " + ex.getClass().getName());
			return null;
		}
	}

	public boolean readsDirectly() {
		return this.reading != null;
	}

	public boolean writesDirectly() {
		return this.writer != null;
	}

	@Override
	@SuppressWarnings("unchecked") // The reader was made for this type.
	public @Nullable T read(byte[] json, int offset, int length) {
		Reading direct = this.reading;
		Object row = (direct != null && length <= direct.maxLength()) ? tryToRead(direct.reader(), json, offset, length)
				: null;
		return (row != null) ? (T) row : this.mapper.read(json, offset, length);
	}

	private static @Nullable Object tryToRead(ValueReader reader, byte[] json, int offset, int length) {
		ScratchBuffer scratch = new ScratchBuffer(length + JsonInput.PADDING);
		JsonInput in = new JsonInput(json, offset, length, scratch.bytes);
		try {
			in.at = JsonSyntax.space(in.bytes, 0);
			Object row = reader.read(in);
			return (JsonSyntax.space(in.bytes, in.at) == length) ? row : null;
		}
		catch (RuntimeException ex) {
			return null;
		}
		finally {
			scratch.release();
		}
	}

	@Override
	public byte[] write(T value) {
		byte[] json = (this.writer != null) ? tryToWrite(this.writer, value) : null;
		return (json != null) ? json : this.mapper.write(value);
	}

	private byte @Nullable [] tryToWrite(ValueWriter direct, T value) {
		ScratchBuffer scratch = new ScratchBuffer(this.expectedSize);
		JsonOutputBuffer out = new JsonOutputBuffer(scratch.bytes);
		try {
			direct.write(value, out);
			byte[] json = out.toBytes();
			if (json.length > this.expectedSize || json.length < this.expectedSize / 4) {
				this.expectedSize = json.length + json.length / 2;
			}
			return json;
		}
		catch (Throwable ex) {
			return null;
		}
		finally {
			scratch.release();
		}
	}

	/**
	 * The reader, and the size of the largest record that it may read.
	 */
	private record Reading(ValueReader reader, long maxLength) {

	}

}
