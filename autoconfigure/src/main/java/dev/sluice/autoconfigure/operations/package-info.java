/**
 * Metrics, observations, health, the actuator endpoint, progress logs and events. All of
 * them follow runs from outside, and add no work to a record.
 */
@NullMarked
package dev.sluice.autoconfigure.operations;

import org.jspecify.annotations.NullMarked;
