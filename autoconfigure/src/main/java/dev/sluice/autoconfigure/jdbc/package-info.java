/**
 * Auto-configuration of database destinations.
 */
@NullMarked
package dev.sluice.autoconfigure.jdbc;

import org.jspecify.annotations.NullMarked;
