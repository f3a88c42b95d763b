package dev.sluice.autoconfigure;

import java.util.List;

import dev.sluice.schema.SchemaReference;
import dev.sluice.schema.SubjectStrategy;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The options of the formats json-schema, avro and protobuf for one topic.
 *
 * @param location Schema to write with, such as classpath:order.schema.json. Without one,
 * the schema is generated from the type, and rows without a type use the subject's
 * latest.
 * @param references Where in the registry the references of that schema point.
 * @param id Id of a registered schema to write with.
 * @param useLatest Whether to write with the subject's latest schema.
 * @param register Whether a given or generated schema is registered. If not, the subject
 * must hold it already.
 * @param normalize Whether the registry normalizes a schema before comparing it.
 * @param idInHeader Whether the schema's GUID goes in a header, instead of its id before
 * the payload.
 * @param validate Whether each row is checked against its schema. By default, rows that
 * are written are, and rows that are read are not.
 * @param ignoreRules Names of data contract rules to read and write without. Any other
 * enabled rule of a schema is an error.
 * @param subjectStrategy How the subject is named.
 * @param subjectFallback How the subject of a topic without an association is named.
 * @param clusterId Id to look associations up under, instead of the cluster's own.
 * @param types Classes to read from an Avro or Protobuf topic that holds several types.
 * @param message Protobuf message that plain JSON is written as, and the only one that is
 * read.
 */
public record SchemaProperties(@Nullable String location, @DefaultValue List<SchemaReference> references,
		@Nullable Integer id, boolean useLatest, @Nullable Boolean register, boolean normalize, boolean idInHeader,
		@Nullable Boolean validate, @DefaultValue List<String> ignoreRules, @Nullable SubjectStrategy subjectStrategy,
		@Nullable SubjectStrategy subjectFallback, @Nullable String clusterId, @DefaultValue List<Class<?>> types,
		@Nullable String message) {

}
