package dev.sluice.flow.spi;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Where to go on reading a partition. Only the source that made a position knows what its
 * fields mean. Positions are stored, so a later release of a source must be able to read
 * the versions that it once wrote.
 *
 * @param kind names the kind of source, such as {@code kafka}
 * @param version the version of the source's fields
 * @param fields what the source needs to go on
 */
public record Position(String kind, int version, Map<String, String> fields) {

	public Position {
		Objects.requireNonNull(kind, "kind");
		fields = Collections.unmodifiableSortedMap(new TreeMap<>(fields));
	}

	/**
	 * Checks a stored position before it is used.
	 * @param expectedKind the reader's kind
	 * @param newestVersion the newest version that the reader knows
	 * @return this position
	 * @throws SluiceException if another kind of source or a later release wrote it
	 */
	public Position require(String expectedKind, int newestVersion) {
		if (!this.kind.equals(expectedKind) || this.version > newestVersion) {
			throw new SluiceException("The stored position is of kind " + this.kind + ", version " + this.version
					+ ", but this source reads " + expectedKind + " up to version " + newestVersion
					+ ". Give each source a group id of its own, and do not go back to an older release.");
		}
		return this;
	}

	/**
	 * Gives a field that must be there.
	 * @param name the field's name
	 * @return its value
	 * @throws SluiceException if it is missing
	 */
	public String field(String name) {
		String value = this.fields.get(name);
		if (value == null) {
			throw new SluiceException("The stored position of kind " + this.kind + " has no field " + name + ".");
		}
		return value;
	}

	/**
	 * Gives the form in which a store keeps positions as text.
	 * @return a JSON object with {@code kind}, {@code version} and {@code fields}
	 */
	public String toJson() {
		return new String(JsonMapping.standard().codec(Position.class).write(this), StandardCharsets.UTF_8);
	}

	/**
	 * Reads what {@link #toJson()} gave.
	 * @param json the stored text
	 * @return the position
	 * @throws SluiceException if the text is no position
	 */
	public static Position fromJson(String json) {
		return tryFromJson(json).orElseThrow(() -> new SluiceException("The stored text is not a position."));
	}

	/**
	 * Reads what {@link #toJson()} gave, for a store that has its own error message.
	 * @param json the stored text
	 * @return the position, or empty if the text is none
	 */
	public static Optional<Position> tryFromJson(String json) {
		try {
			return Optional
				.ofNullable(JsonMapping.standard().codec(Position.class).read(json.getBytes(StandardCharsets.UTF_8)));
		}
		catch (JsonException ex) {
			return Optional.empty();
		}
	}

}
