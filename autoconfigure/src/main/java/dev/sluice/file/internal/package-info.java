/**
 * Reads and writes files. It is not API.
 */
@NullMarked
package dev.sluice.file.internal;

import org.jspecify.annotations.NullMarked;
