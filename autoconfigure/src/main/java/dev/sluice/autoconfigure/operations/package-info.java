/**
 * Metrics, observations, health, the actuator endpoint, progress logs and events. All of
 * them follow runs from outside, and add nothing to the way of a record.
 */
@NullMarked
package dev.sluice.autoconfigure.operations;

import org.jspecify.annotations.NullMarked;
