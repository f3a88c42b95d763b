/**
 * Runs streams on cases from files, with the real engine and no broker.
 */
@NullMarked
package dev.sluice.json.simulation;

import org.jspecify.annotations.NullMarked;
