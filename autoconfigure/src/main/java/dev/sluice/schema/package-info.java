/**
 * Serdes for a Schema Registry that speaks Confluent's protocol. Start with
 * {@link dev.sluice.schema.JsonSchemaFormat}, or with the format in the package
 * {@code avro} or {@code protobuf}. Only the {@code JsonSchema*} classes here know a
 * schema language.
 * <p>
 * The class of an exception tells its cause: a
 * {@link org.apache.kafka.common.errors.SerializationException} is one bad record, a
 * {@link dev.sluice.schema.RegistryUnavailableException} is an outage, and Kafka's
 * authentication, authorization and configuration exceptions call for a change of
 * settings or of the registry's content.
 */
@NullMarked
package dev.sluice.schema;

import org.jspecify.annotations.NullMarked;
