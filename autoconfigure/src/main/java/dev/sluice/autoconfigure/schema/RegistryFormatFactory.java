package dev.sluice.autoconfigure.schema;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

import dev.sluice.autoconfigure.FormatFactory;
import dev.sluice.autoconfigure.SchemaProperties;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.SchemaReference;
import dev.sluice.serde.Format;
import org.apache.kafka.common.config.ConfigException;

import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.io.ResourceLoader;

/**
 * Creates the formats of one schema language. Each client gets a serde of its own, for
 * its cluster.
 */
final class RegistryFormatFactory implements FormatFactory {

	private static final int MAX_SCHEMA_BYTES = 4 << 20;

	private final SchemaLanguage language;

	private final Binder binder;

	private final RegistryClients registries;

	private final ResourceLoader resources;

	RegistryFormatFactory(SchemaLanguage language, Binder binder, RegistryClients registries,
			ResourceLoader resources) {
		this.language = language;
		this.binder = binder;
		this.registries = registries;
		this.resources = resources;
	}

	@Override
	public String name() {
		return this.language.formatName();
	}

	@Override
	public <T> Format<T> create(Request request) {
		return request.writes() ? forWriting(request) : forReading(request);
	}

	private <T> Format<T> forWriting(Request request) {
		return checked(request, (options) -> {
			RegistryFormat<T, ?> format = this.<T>format(request, options)
				.useLatest(options.useLatest())
				.normalize(options.normalize())
				.idInHeader(options.idInHeader());
			Optional.ofNullable(options.register()).ifPresent(format::register);
			Optional.ofNullable(options.id()).ifPresent(format::schemaId);
			if (options.location() != null) {
				format.schema(read(options.location()), options.references().toArray(SchemaReference[]::new));
			}
			else if (!options.references().isEmpty()) {
				throw new ConfigException("References belong to a schema: set its location");
			}
			return format;
		});
	}

	private <T> Format<T> forReading(Request request) {
		return checked(request, (options) -> {
			if (options.location() != null || options.id() != null || options.useLatest()) {
				throw new ConfigException("Each record names the schema that it is read with: "
						+ "remove location, id and use-latest, which are for writing");
			}
			return format(request, options);
		});
	}

	private <T> Format<T> checked(Request request, Function<SchemaProperties, Format<T>> formats) {
		SchemaProperties options = this.binder.bindOrCreate(ConfigurationPropertyName.adapt(request.options(), '.'),
				Bindable.of(SchemaProperties.class), RegistryClients.strictly());
		try {
			Format<T> format = formats.apply(options);
			// Reports a missing library at start-up, not in the first run.
			Objects.requireNonNull(request.writes() ? format.serializer() : format.deserializer());
			return format;
		}
		catch (ConfigException ex) {
			throw RegistryClients.refused(request.options(), ex);
		}
	}

	private <T> RegistryFormat<T, ?> format(Request request, SchemaProperties options) {
		RegistryFormat<T, ?> format = this.language.<T>format(this.registries.of(request.cluster()), request, options)
			.ignoreRules(options.ignoreRules().toArray(String[]::new));
		Optional.ofNullable(options.subjectStrategy()).ifPresent(format::subjectStrategy);
		Optional.ofNullable(options.subjectFallback()).ifPresent(format::subjectFallback);
		return (options.clusterId() != null) ? format.clusterId(options.clusterId()) : format;
	}

	private String read(String location) {
		try (InputStream content = this.resources.getResource(location).getInputStream()) {
			byte[] bytes = content.readNBytes(MAX_SCHEMA_BYTES + 1);
			if (bytes.length > MAX_SCHEMA_BYTES) {
				throw new ConfigException(
						"The schema " + location + " is larger than " + (MAX_SCHEMA_BYTES >> 20) + " MB");
			}
			return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
		}
		catch (IOException ex) {
			throw new ConfigException("The schema " + location + " must be a readable file in UTF-8: " + ex);
		}
	}

}
