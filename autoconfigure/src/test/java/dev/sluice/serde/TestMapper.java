package dev.sluice.serde;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.sluice.serde.internal.DirectCodec;
import tools.jackson.databind.json.JsonMapper;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application's mapper beside Sluice's mapping of it. The expected results come from
 * the mapper's own {@code readValue} and {@code writeValueAsBytes}.
 */
record TestMapper(String name, JsonMapping mapping, Read read, Write write) {

	private static final String REFUSED = "refused";

	private static final String STRICTER = "refused on purpose";

	/** Sluice refuses a number that the mapper turns into infinity or a far-off year. */
	private static final Pattern OUT_OF_RANGE = Pattern
		.compile("outside the years|(Float|Double) at \\S+ it is out of range");

	/** Sluice's mapping follows the features in which it is otherwise more exact. */
	static TestMapper of(String name, ObjectMapper mapper) {
		// Sluice always refuses a second value, and never indents.
		return new TestMapper("Jackson 2 " + name,
				JsonMapping.of(mapper).withTruncatedFractions().withAdjustedTimeZones(),
				(json, type) -> mapper.readerFor(type)
					.with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
					.readValue(json),
				(row) -> mapper.isEnabled(SerializationFeature.INDENT_OUTPUT)
						? mapper.writer().without(SerializationFeature.INDENT_OUTPUT).writeValueAsBytes(row)
						: mapper.writeValueAsBytes(row));
	}

	static TestMapper of(String name, JsonMapper mapper) {
		return new TestMapper("Jackson 3 " + name,
				new Jackson3Mapping(mapper).withTruncatedFractions().withAdjustedTimeZones(),
				(json, type) -> mapper.readerFor(type)
					.with(tools.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
					.readValue(json),
				(row) -> mapper.isEnabled(tools.jackson.databind.SerializationFeature.INDENT_OUTPUT) ? mapper.writer()
					.without(tools.jackson.databind.SerializationFeature.INDENT_OUTPUT)
					.writeValueAsBytes(row) : mapper.writeValueAsBytes(row));
	}

	void assertReadsAlike(Class<?> type, byte[] json) {
		String expected = outcome(() -> this.read.apply(json, type), Exception.class);
		String actual = outcome(() -> this.mapping.codec(type).read(json), JsonException.class);
		if (!actual.equals(STRICTER)) {
			assertThat(actual).as(() -> this.name + " reads " + text(json)).isEqualTo(expected);
		}
	}

	void assertWritesAlike(Supplier<?> rows) {
		Object row = rows.get();
		assertThat(outcome(() -> text(this.mapping.codecFor(row.getClass()).write(row)), JsonException.class))
			.as(this.name)
			.isEqualTo(outcome(() -> text(this.write.apply(rows.get())), Exception.class));
	}

	boolean readsDirectly(Class<?> type) {
		return this.mapping.codec(type) instanceof DirectCodec<?> direct && direct.readsDirectly();
	}

	boolean writesDirectly(Class<?> type) {
		return this.mapping.codec(type) instanceof DirectCodec<?> direct && direct.writesDirectly();
	}

	static String text(byte[] json) {
		return new String(json, StandardCharsets.UTF_8);
	}

	static byte[] bytes(String json) {
		return json.getBytes(StandardCharsets.UTF_8);
	}

	private static String outcome(Callable<?> work, Class<? extends Exception> refusal) {
		try {
			return String.valueOf(work.call());
		}
		catch (Exception ex) {
			assertThat(ex).isInstanceOf(refusal);
			return (ex instanceof JsonException && OUT_OF_RANGE.matcher(ex.getMessage()).find()) ? STRICTER : REFUSED;
		}
	}

	@Override
	public String toString() {
		return this.name;
	}

	interface Read {

		Object apply(byte[] json, Class<?> type) throws IOException;

	}

	interface Write {

		byte[] apply(Object row) throws IOException;

	}

}
