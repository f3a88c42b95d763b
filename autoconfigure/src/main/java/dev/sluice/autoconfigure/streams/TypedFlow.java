package dev.sluice.autoconfigure.streams;

import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.function.Function;

import org.springframework.core.ResolvableType;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Flow;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Message;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Network;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * A flow whose type of rows is known only at start-up. Rows get from one type to another
 * as JSON, and rows of {@code byte[]} and {@code String} are JSON text already.
 *
 * @param flow the rows
 * @param rows their type
 */
record TypedFlow(Flow<?> flow, Type rows) {

	TypedFlow as(Type wanted, JsonMapping mapping) {
		if (this.rows != byte[].class
				&& ResolvableType.forType(wanted).isAssignableFrom(ResolvableType.forType(this.rows))) {
			return this;
		}
		Flow<byte[]> json = asJson(mapping);
		return new TypedFlow((wanted == byte[].class) ? json : json.through(new Conversion<>(reader(wanted, mapping))),
				wanted);
	}

	Flow<byte[]> asJson(JsonMapping mapping) {
		if (this.rows == byte[].class) {
			return cast();
		}
		if (this.rows == String.class) {
			return this.<String>cast().through(new Conversion<>((text) -> text.getBytes(StandardCharsets.UTF_8)));
		}
		return cast().through(new Conversion<>(mapping.codecFor(this.rows)::write));
	}

	@SuppressWarnings("unchecked") // The caller has converted the rows to its type.
	Network linkTo(Destination<?> destination) {
		return cast().linkTo((Destination<Object>) destination);
	}

	@SuppressWarnings("unchecked") // Each caller has checked the type.
	private <T> Flow<T> cast() {
		return (Flow<T>) this.flow;
	}

	private static Function<byte[], Object> reader(Type type, JsonMapping mapping) {
		if (type == String.class) {
			return TypedFlow::text;
		}
		JsonCodec<Object> codec = mapping.codecFor(type);
		return (json) -> {
			Object row = codec.read(json);
			if (row == null) {
				throw new InvalidRowException("The value is the JSON text null, so there is no row to write");
			}
			return row;
		};
	}

	private static String text(byte[] bytes) {
		try {
			return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
		}
		catch (CharacterCodingException ex) {
			throw new InvalidRowException("The value is not text in UTF-8");
		}
	}

	/** Unlike {@link Flow#map}, this lets the engine use several threads by itself. */
	private record Conversion<T, R>(Function<T, R> function) implements MessageStep<T, R> {

		@Override
		public void apply(Message<T> message, Consumer<Message<R>> next) {
			next.accept(message.isTombstone() ? message.asTombstone() : message.withValue(convert(message.value())));
		}

		// Like records that cannot be decoded, any number of these in a row is no outage.
		private R convert(T row) {
			try {
				return this.function.apply(row);
			}
			catch (JsonException ex) {
				throw ex.isTypeAtFault() ? ex : new InvalidRowException(ex.getMessage(), ex);
			}
		}

		@Override
		public boolean concurrent() {
			return true;
		}

	}

}
