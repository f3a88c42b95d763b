package dev.sluice.schema.internal;

import org.apache.kafka.common.config.ConfigException;

/**
 * The optional dependencies, checked before a class that needs one is loaded.
 */
public enum OptionalDependency {

	VALIDATOR("com.networknt.schema.SchemaRegistry",
			"Validating rows against a JSON Schema needs "
					+ "com.networknt:json-schema-validator:2.0.8 on the class path. Add it, or turn validation off"),

	GENERATOR("com.github.victools.jsonschema.generator.SchemaGenerator",
			"Generating a JSON Schema from a class needs com.github.victools:jsonschema-generator:4.38.0 on the "
					+ "class path. Add it, give the schema, or write with the subject's latest"),

	AVRO("org.apache.avro.NameValidator",
			"The avro format needs org.apache.avro:avro:1.12.2 on the class path. Add it"),

	PROTOBUF("com.google.protobuf.RuntimeVersion",
			"The protobuf format needs com.google.protobuf:protobuf-java, version 4, on the class path. Add it");

	private final String className;

	private final String advice;

	OptionalDependency(String className, String advice) {
		this.className = className;
		this.advice = advice;
	}

	public void require() {
		try {
			Class.forName(this.className, false, OptionalDependency.class.getClassLoader());
		}
		catch (ClassNotFoundException ex) {
			throw new ConfigException(this.advice);
		}
	}

}
