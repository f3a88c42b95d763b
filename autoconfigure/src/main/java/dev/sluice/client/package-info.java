/**
 * Builders for Kafka's clients that take plug-ins as instances. They need no Spring.
 */
@NullMarked
package dev.sluice.client;

import org.jspecify.annotations.NullMarked;
