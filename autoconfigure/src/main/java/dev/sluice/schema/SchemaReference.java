package dev.sluice.schema;

/**
 * Where in the registry a schema's {@code $ref} points.
 *
 * @param name the {@code $ref} as the schema spells it, without its fragment
 * @param subject the subject that holds the other schema
 * @param version its version in that subject
 */
public record SchemaReference(String name, String subject, int version) {

}
