/**
 * JSON Schema serdes for a Schema Registry that speaks Confluent's protocol. Start with
 * {@link dev.sluice.schema.JsonSchemaFormat}.
 * <p>
 * What they throw tells whose fault it is: a
 * {@link org.apache.kafka.common.errors.SerializationException} is one bad record, a
 * {@link dev.sluice.schema.RegistryUnavailableException} is an outage, and Kafka's
 * authentication, authorization and configuration exceptions call for a change of
 * settings or of the registry's content.
 */
@NullMarked
package dev.sluice.schema;

import org.jspecify.annotations.NullMarked;
