package dev.sluice.autoconfigure.schema;

import dev.sluice.autoconfigure.FormatFactory;
import dev.sluice.autoconfigure.SchemaProperties;
import dev.sluice.autoconfigure.SchemaRegistryProperties;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.SchemaReference;

import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.annotation.RegisterReflection;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * The {@code json-schema}, {@code avro} and {@code protobuf} formats, and a
 * {@link RegistryClient} bean for {@code sluice.schema-registry}.
 */
@AutoConfiguration
@EnableConfigurationProperties(SchemaRegistryProperties.class)
@RegisterReflection(classes = { SchemaProperties.class, SchemaReference.class },
		memberCategories = MemberCategory.INVOKE_DECLARED_CONSTRUCTORS)
public final class SchemaAutoConfiguration {

	@Bean
	@Conditional(HasUrl.class)
	@ConditionalOnMissingBean
	RegistryClient sluiceRegistryClient(SchemaRegistryProperties properties, ObjectProvider<SslBundles> bundles) {
		return RegistryClients.client(SchemaRegistryProperties.PREFIX, properties, bundles);
	}

	@Bean
	RegistryClients sluiceRegistryClients(Environment environment, ObjectProvider<RegistryClient> common,
			ObjectProvider<SslBundles> bundles) {
		UnusedSchemaOptionsCheck.refuse(environment);
		return new RegistryClients(Binder.get(environment), common, bundles);
	}

	@Bean
	FormatFactory sluiceJsonSchemaFormat(Environment environment, RegistryClients registries,
			ResourceLoader resources) {
		return new RegistryFormatFactory(SchemaLanguage.JSON_SCHEMA, Binder.get(environment), registries, resources);
	}

	@Bean
	FormatFactory sluiceAvroFormat(Environment environment, RegistryClients registries, ResourceLoader resources) {
		return new RegistryFormatFactory(SchemaLanguage.AVRO, Binder.get(environment), registries, resources);
	}

	@Bean
	FormatFactory sluiceProtobufFormat(Environment environment, RegistryClients registries, ResourceLoader resources) {
		return new RegistryFormatFactory(SchemaLanguage.PROTOBUF, Binder.get(environment), registries, resources);
	}

	// ConditionalOnProperty would miss addresses that are written as a list.
	static final class HasUrl extends SpringBootCondition {

		@Override
		public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
			String name = SchemaRegistryProperties.PREFIX + ".url";
			boolean set = Binder.get(context.getEnvironment())
				.bind(name, String[].class)
				.orElseGet(() -> new String[0]).length > 0;
			return new ConditionOutcome(set, name + (set ? " is set" : " is not set"));
		}

	}

}
