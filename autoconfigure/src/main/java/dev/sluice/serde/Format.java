package dev.sluice.serde;

import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/**
 * Turns rows of one type into bytes and back. A format may be shared. Each serializer and
 * deserializer that it gives belongs to one client, which configures and closes it.
 *
 * @param <T> the type of the rows
 */
public interface Format<T> {

	/**
	 * Creates a serializer for one client.
	 * @return a new serializer
	 */
	Serializer<T> serializer();

	/**
	 * Creates a deserializer for one client.
	 * @return a new deserializer
	 */
	Deserializer<T> deserializer();

}
