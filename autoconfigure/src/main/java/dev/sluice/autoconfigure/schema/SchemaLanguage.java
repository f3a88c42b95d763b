package dev.sluice.autoconfigure.schema;

import java.util.Optional;

import org.apache.kafka.common.config.ConfigException;

import dev.sluice.autoconfigure.FormatFactory;
import dev.sluice.autoconfigure.SchemaProperties;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;

/**
 * The values of the {@code format} property that use a registry, with the options that
 * are their own.
 */
enum SchemaLanguage {

	JSON_SCHEMA("json-schema"), AVRO("avro"), PROTOBUF("protobuf");

	private final String formatName;

	SchemaLanguage(String formatName) {
		this.formatName = formatName;
	}

	String formatName() {
		return this.formatName;
	}

	<T> RegistryFormat<T, ?> format(RegistryClient registry, FormatFactory.Request request, SchemaProperties options) {
		refuseIf(this == JSON_SCHEMA && !options.types().isEmpty(), "The option types is for avro and protobuf");
		refuseIf(this != PROTOBUF && options.message() != null, "The option message is for protobuf");
		refuseIf(this != JSON_SCHEMA && Boolean.FALSE.equals(options.validate()),
				"The " + this.formatName + " format always checks a row against its schema: remove validate");
		Class<?>[] types = options.types().toArray(Class<?>[]::new);
		return switch (this) {
			case JSON_SCHEMA -> {
				JsonSchemaFormat<T> format = JsonSchemaFormat.<T>ofType(registry, request.type())
					.mapping(request.mapping());
				Optional.ofNullable(options.validate()).ifPresent((on) -> format.validateWrites(on).validateReads(on));
				yield format;
			}
			case AVRO -> AvroFormat.<T>ofType(registry, request.type()).mapping(request.mapping()).types(types);
			case PROTOBUF -> {
				ProtobufFormat<T> format = ProtobufFormat.<T>ofType(registry, request.type())
					.mapping(request.mapping())
					.types(types);
				Optional.ofNullable(options.message()).ifPresent(format::message);
				yield format;
			}
		};
	}

	private static void refuseIf(boolean wrong, String message) {
		if (wrong) {
			throw new ConfigException(message);
		}
	}

}
