/**
 * Kafka topics as sources and destinations.
 */
@NullMarked
package dev.sluice.kafka;

import org.jspecify.annotations.NullMarked;
