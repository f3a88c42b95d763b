package dev.sluice.autoconfigure.schema;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import javax.net.ssl.SSLParameters;

import dev.sluice.autoconfigure.SchemaRegistryProperties;
import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.schema.RegistryClient;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/**
 * Finds each cluster's registry, and keeps one client for it.
 */
final class RegistryClients {

	private final Binder binder;

	private final ObjectProvider<RegistryClient> common;

	private final ObjectProvider<SslBundles> bundles;

	private final Map<String, Optional<RegistryClient>> byPrefix = new ConcurrentHashMap<>();

	RegistryClients(Binder binder, ObjectProvider<RegistryClient> common, ObjectProvider<SslBundles> bundles) {
		this.binder = binder;
		this.common = common;
		this.bundles = bundles;
	}

	/** A cluster without a registry of its own shares the common one. */
	RegistryClient of(@Nullable String cluster) {
		return Optional.ofNullable(cluster)
			.flatMap((name) -> at("sluice.clusters." + name + ".schema-registry"))
			.or(() -> Optional.ofNullable(this.common.getIfAvailable()))
			// Under AOT there is no bean for a URL that was unknown at build time.
			.or(() -> at(SchemaRegistryProperties.PREFIX))
			.orElseThrow(() -> missingUrl(SchemaRegistryProperties.PREFIX));
	}

	private Optional<RegistryClient> at(String prefix) {
		return this.byPrefix.computeIfAbsent(prefix,
				(key) -> Optional
					.ofNullable(this.binder
						.bind(ConfigurationPropertyName.adapt(prefix, '.'), Bindable.of(SchemaRegistryProperties.class),
								strictly())
						.orElse(null))
					.map((properties) -> client(prefix, properties, this.bundles)));
	}

	/** Refuses a misspelt key, unless it comes from the process's environment. */
	static BindHandler strictly() {
		return new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
	}

	static RegistryClient client(String prefix, SchemaRegistryProperties properties,
			ObjectProvider<SslBundles> bundles) {
		if (properties.url().isEmpty()) {
			throw missingUrl(prefix);
		}
		try {
			RegistryClient.Builder client = RegistryClient.builder(String.join(",", properties.url()));
			Optional.ofNullable(properties.timeout()).ifPresent(client::timeout);
			Optional.ofNullable(properties.retries()).ifPresent(client::retries);
			Optional.ofNullable(properties.retryWait()).ifPresent(client::retryWait);
			if (properties.username() != null && properties.password() != null) {
				client.basicAuth(properties.username(), properties.password());
			}
			else if (properties.username() != null || properties.password() != null) {
				throw new ConfigException("A username and a password go together");
			}
			if (properties.bearerToken() != null) {
				client.bearerToken(properties.bearerToken());
			}
			Optional.ofNullable(properties.logicalCluster()).ifPresent(client::logicalCluster);
			Optional.ofNullable(properties.identityPoolId()).ifPresent(client::identityPoolId);
			if (properties.ssl().bundle() != null) {
				SslBundle bundle = bundles.getObject().getBundle(properties.ssl().bundle());
				client.tls(bundle.createSslContext(),
						new SSLParameters(bundle.getOptions().getCiphers(), bundle.getOptions().getEnabledProtocols()));
			}
			return client.build();
		}
		catch (ConfigException | NoSuchSslBundleException ex) {
			throw refused(prefix, ex);
		}
	}

	static SluiceConfigurationException refused(String prefix, RuntimeException ex) {
		return new SluiceConfigurationException("The settings under " + prefix + " cannot be used.",
				ex.getMessage() + ".", ex);
	}

	private static SluiceConfigurationException missingUrl(String prefix) {
		return new SluiceConfigurationException(
				"The formats json-schema, avro and protobuf need a registry, and " + prefix + ".url is missing.",
				"Set it to the registry's address.");
	}

}
