package dev.sluice.serde.internal;

import java.lang.reflect.Type;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads trees, plain records and beans straight from their bytes, in about half the time
 * that a mapper takes. It never decides anything itself: the mapper has named the
 * properties, reads every value that is not in its commonest form, and reads the whole
 * text again if anything at all goes wrong. So results and errors are the mapper's.
 * {@link DirectWriter} does the like for writing.
 *
 * @param <T> the type
 */
public final class DirectCodec<T> implements JsonCodec<T> {

	private final JsonCodec<T> mapper;

	private final MapperView view;

	private final Type type;

	private volatile @Nullable Plan plan;

	private volatile @Nullable DirectWriter<T> writer;

	public DirectCodec(JsonCodec<T> mapper, MapperView view, Type type) {
		this.mapper = mapper;
		this.view = view;
		this.type = type;
	}

	@Override
	@SuppressWarnings("unchecked") // The root reader was made for this type.
	public @Nullable T read(byte[] json, int offset, int length) {
		Plan known = plan();
		if (known.root() != null && length <= known.longestText()) {
			Scratch scratch = new Scratch(length + Text.PADDING);
			Text text = new Text(json, offset, length, scratch.bytes);
			try {
				text.at = JsonSyntax.space(text.bytes, 0);
				Object value = known.root().read(text);
				if (JsonSyntax.space(text.bytes, text.at) == length) {
					return (T) value;
				}
			}
			catch (RuntimeException ex) {
				return this.mapper.read(json, offset, length);
			}
			finally {
				scratch.giveBack();
			}
		}
		return this.mapper.read(json, offset, length);
	}

	/**
	 * Tells whether this codec reads any text itself.
	 * @return false if the mapper reads every text
	 */
	public boolean readsDirectly() {
		return plan().root() != null;
	}

	public JsonCodec<T> mapper() {
		return this.mapper;
	}

	// Made on first use, so that a codec that only writes costs nothing.
	private Plan plan() {
		Plan known = this.plan;
		if (known == null) {
			known = makePlan();
			this.plan = known;
		}
		return known;
	}

	private Plan makePlan() {
		if (this.type == JsonNode.class) {
			return new Plan(new TreeReader(this.view.codecOf(this.type)), this.view.longestText());
		}
		try {
			ValueReader root = (this.view.longestText() > 0) ? new ValueReaders(this.view).of(this.type) : null;
			return new Plan((root instanceof BeanReader) ? root : null, this.view.longestText());
		}
		catch (RuntimeException ex) {
			// A class that is out of reach, or that the mapper will refuse in its own
			// words.
			return new Plan(null, 0);
		}
	}

	@Override
	public byte[] write(T value) {
		return writer().write(value);
	}

	/**
	 * Tells whether this codec writes any value itself.
	 * @return false if the mapper writes every value
	 */
	public boolean writesDirectly() {
		return writer().isDirect();
	}

	private DirectWriter<T> writer() {
		DirectWriter<T> known = this.writer;
		if (known == null) {
			known = new DirectWriter<>(this.mapper, this.view, this.type);
			this.writer = known;
		}
		return known;
	}

	private record Plan(@Nullable ValueReader root, long longestText) {

	}

}
