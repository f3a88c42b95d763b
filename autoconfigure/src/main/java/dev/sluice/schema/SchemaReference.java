package dev.sluice.schema;

/**
 * Where the registry holds a schema that another one refers to.
 *
 * @param name the name that the referring schema uses; in JSON Schema, the {@code $ref}
 * without its fragment
 * @param subject the subject that holds it, in the referring schema's context unless it
 * names one
 * @param version its version in that subject
 */
public record SchemaReference(String name, String subject, int version) {

}
