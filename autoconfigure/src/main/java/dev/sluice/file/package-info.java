/**
 * Reads and writes CSV, JSON and JSON Lines files. Start with
 * {@link dev.sluice.file.FileSource} and {@link dev.sluice.file.FileDestination}.
 */
@NullMarked
package dev.sluice.file;

import org.jspecify.annotations.NullMarked;
