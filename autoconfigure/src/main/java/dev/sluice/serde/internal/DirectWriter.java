package dev.sluice.serde.internal;

import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Writes trees, plain records and beans straight to bytes. The first time that a property
 * meets a new case, such as null, the text is compared with the mapper's; if they ever
 * differ, the mapper writes from then on.
 *
 * @param <T> the type
 */
final class DirectWriter<T> {

	/** Every character that {@link Draft} copies without an escape. */
	private static final String PLAIN = IntStream.range(0, 128)
		.filter(Draft::isPlain)
		.mapToObj(Character::toString)
		.collect(Collectors.joining());

	private final JsonCodec<T> mapper;

	private volatile @Nullable ValueWriter root;

	/** A guess, which threads may overwrite at will. */
	private int expectedSize = 256;

	DirectWriter(JsonCodec<T> mapper, MapperView view, Type type) {
		this.mapper = mapper;
		this.root = plan(view, type);
	}

	private static @Nullable ValueWriter plan(MapperView view, Type type) {
		try {
			if (view.longestText() == 0 || view.codecOf(String.class).write(PLAIN).length != PLAIN.length() + 2) {
				return null;
			}
			if (type instanceof Class<?> raw && JsonNode.class.isAssignableFrom(raw)) {
				return new TreeWriter(new TextWriter(new ValueWriter.OfMapper(view.codecOf(String.class))),
						new ValueWriter.OfMapper(view.codecOf(JsonNode.class)));
			}
			return (new ValueWriters(view).of(type) instanceof BeanWriter bean && bean.beatsTheMapper()) ? bean : null;
		}
		catch (IllegalAccessException | RuntimeException ex) {
			// A class that is out of reach, or that the mapper will refuse in its own
			// words.
			return null;
		}
	}

	boolean isDirect() {
		return this.root != null;
	}

	byte[] write(T value) {
		ValueWriter writer = this.root;
		if (writer == null) {
			return this.mapper.write(value);
		}
		Scratch scratch = new Scratch(this.expectedSize);
		Draft draft = new Draft(scratch.bytes);
		try {
			writer.write(value, draft);
		}
		catch (Throwable ex) {
			return this.mapper.write(value);
		}
		byte[] json = draft.toBytes();
		scratch.giveBack();
		if (json.length > this.expectedSize || json.length < this.expectedSize / 4) {
			this.expectedSize = json.length + json.length / 2;
		}
		if (draft.novelties == null) {
			return json;
		}
		byte[] mappers = this.mapper.write(value);
		if (Arrays.equals(json, mappers)) {
			draft.novelties.forEach(Runnable::run);
		}
		else {
			this.root = null;
		}
		return mappers;
	}

}
