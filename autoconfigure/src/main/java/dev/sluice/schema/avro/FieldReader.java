package dev.sluice.schema.avro;

/**
 * Reads one field of a record.
 *
 * @param name the field's name in messages
 * @param position where the row holds the value, or -1 if it is skipped
 * @param reader reads the value
 */
record FieldReader(String name, int position, ValueReader reader) {
}
