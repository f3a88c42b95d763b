package dev.sluice.json;

/**
 * One step of a {@link JsonChain}. It sees only valid JSON, and no tombstones. What it
 * throws fails that record alone, and nothing of the record is passed on.
 */
@FunctionalInterface
public interface Processor {

	/**
	 * Processes a record.
	 * @param record the record, valid only during this call
	 */
	void process(JsonRecord record);

}
