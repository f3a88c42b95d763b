package dev.sluice.file.internal;

/**
 * A row as it goes into an export.
 *
 * @param bytes the row, without a line end
 * @param folder its sub-folder with a slash at the end, or empty
 * @param header what a file that starts with this row starts with
 * @param columns how many CSV columns it has. Later columns are only ever added at the
 * end.
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
record EncodedRow(byte[] bytes, String folder, byte[] header, int columns) {
}
