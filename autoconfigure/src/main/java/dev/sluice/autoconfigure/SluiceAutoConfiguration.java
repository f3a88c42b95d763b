package dev.sluice.autoconfigure;

import java.util.Map;
import java.util.function.Consumer;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.serde.JsonMapping;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;

/**
 * The client builders as prototype beans, and the declared sources and destinations.
 */
@AutoConfiguration(after = KafkaAutoConfiguration.class)
@EnableConfigurationProperties({ SluiceProperties.class, KafkaProperties.class })
@Import({ FlowConfiguration.class, StreamsBuilderConfiguration.class, ClientMetricsConfiguration.class })
@ImportRuntimeHints(SluiceRuntimeHints.class)
public final class SluiceAutoConfiguration {

	@Bean
	@Lazy
	@ConditionalOnMissingBean
	JsonMapping sluiceJsonMapping(ConfigurableListableBeanFactory beanFactory, SluiceProperties properties) {
		JsonMapping mapping = ApplicationMapper.find(beanFactory);
		return properties.json().directCodec() ? mapping : mapping.withoutDirectCodec();
	}

	@Bean
	ClusterSettings sluiceClusterSettings(KafkaProperties kafka, ObjectProvider<KafkaConnectionDetails> connection,
			SluiceProperties sluice, ObjectProvider<SslBundles> bundles, Environment environment) {
		return new ClusterSettings(kafka, connection.getIfAvailable(), sluice, bundles.getIfAvailable(), environment);
	}

	@Bean
	ClientConfigurer sluiceClientConfigurer(ConfigurableListableBeanFactory beanFactory, ClusterSettings clusters) {
		return new ClientConfigurer(beanFactory, clusters);
	}

	@Bean(name = BuilderInjectionPoint.BEAN_NAME, autowireCandidate = false)
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	BuilderInjectionPoint sluiceBuilderInjectionPoint(InjectionPoint point) {
		return BuilderInjectionPoint.at(point);
	}

	@Bean
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	@ConditionalOnMissingBean
	KafkaProducerBuilder<?, ?> kafkaProducerBuilder(BeanFactory beanFactory, ClusterSettings clusters,
			ClientConfigurer configurer) {
		BuilderInjectionPoint request = BuilderInjectionPoint.current(beanFactory, KafkaProducerBuilder.class);
		Map<String, Object> settings = clusters.producer(request.endpoint());
		Consumer<KafkaProducerBuilder<Object, Object>> prepare = configurer.producer(SerdeChooser.Use.CLIENT,
				request.key(), request.value(), request.endpoint(), settings);
		KafkaProducerBuilder<Object, Object> builder = new KafkaProducerBuilder<>(settings);
		prepare.accept(builder);
		return builder;
	}

	@Bean
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	@ConditionalOnMissingBean
	KafkaConsumerBuilder<?, ?> kafkaConsumerBuilder(BeanFactory beanFactory, ClusterSettings clusters,
			ClientConfigurer configurer) {
		BuilderInjectionPoint request = BuilderInjectionPoint.current(beanFactory, KafkaConsumerBuilder.class);
		Map<String, Object> settings = clusters.consumer(request.endpoint());
		Consumer<KafkaConsumerBuilder<Object, Object>> prepare = configurer.consumer(SerdeChooser.Use.CLIENT,
				request.key(), request.value(), request.endpoint(), settings);
		KafkaConsumerBuilder<Object, Object> builder = new KafkaConsumerBuilder<>(settings);
		prepare.accept(builder);
		return builder;
	}

	@Bean
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	@ConditionalOnMissingBean
	KafkaAdminClientBuilder kafkaAdminClientBuilder(BeanFactory beanFactory, ClusterSettings clusters,
			ClientConfigurer configurer) {
		Endpoint endpoint = BuilderInjectionPoint.current(beanFactory, KafkaAdminClientBuilder.class).endpoint();
		KafkaAdminClientBuilder builder = new KafkaAdminClientBuilder(clusters.admin(endpoint));
		configurer.admin(endpoint).accept(builder);
		return builder;
	}

	@Bean
	@ConditionalOnBooleanProperty(name = "sluice.plugins.spring-kafka", matchIfMissing = true)
	static SpringKafkaPostProcessor sluiceSpringKafkaPostProcessor(ConfigurableListableBeanFactory beanFactory) {
		return new SpringKafkaPostProcessor(beanFactory);
	}

}
