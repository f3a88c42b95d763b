/**
 * How instances reach a client that only takes class names. Not API: the types are public
 * for Kafka, which creates the forwarding classes by name, and for Sluice's other
 * packages.
 */
@NullMarked
package dev.sluice.client.internal;

import org.jspecify.annotations.NullMarked;
