package dev.sluice.schema;

/**
 * How the subject of a topic's keys or values is named.
 */
public enum SubjectStrategy {

	/**
	 * The subject that the registry associates with the topic in the client's cluster.
	 */
	ASSOCIATED,

	/** {@code <topic>-value} or {@code <topic>-key}. */
	TOPIC,

	/**
	 * The record name: a JSON Schema's {@code title}, or the full name of an Avro record
	 * or a Protobuf message.
	 */
	RECORD,

	/** {@code <topic>-<record name>}. */
	TOPIC_RECORD,

	/** Only as a fallback: a topic without an association is an error. */
	NONE

}
