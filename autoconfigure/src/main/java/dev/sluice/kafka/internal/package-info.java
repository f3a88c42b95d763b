/**
 * How topics are read and written. Not a stable API.
 */
@NullMarked
package dev.sluice.kafka.internal;

import org.jspecify.annotations.NullMarked;
