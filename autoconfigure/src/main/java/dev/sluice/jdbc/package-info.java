/**
 * Databases as sources and destinations, and the outbox.
 */
@NullMarked
package dev.sluice.jdbc;

import org.jspecify.annotations.NullMarked;
