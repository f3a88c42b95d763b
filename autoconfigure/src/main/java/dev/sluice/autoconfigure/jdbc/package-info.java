/**
 * Auto-configuration of database sources and destinations, and of the outbox.
 */
@NullMarked
package dev.sluice.autoconfigure.jdbc;

import org.jspecify.annotations.NullMarked;
