package dev.sluice.autoconfigure;

import dev.sluice.client.KafkaStreamsBuilder;
import dev.sluice.client.internal.ForwardingExceptionHandlers;
import dev.sluice.client.internal.PluginType;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;

import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Scope;

@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(KafkaStreams.class)
class StreamsBuilderConfiguration {

	@Bean
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	@ConditionalOnMissingBean
	KafkaStreamsBuilder kafkaStreamsBuilder(ConfigurableListableBeanFactory beanFactory, ClusterSettings clusters,
			ClientConfigurer configurer) {
		Endpoint endpoint = BuilderInjectionPoint.current(beanFactory, KafkaStreamsBuilder.class).endpoint();
		KafkaStreamsBuilder builder = new KafkaStreamsBuilder(clusters.streams(endpoint));
		beanFactory.getBeanProvider(Topology.class).ifUnique(builder::withTopology);
		configurer.interceptors(PluginType.PRODUCER_INTERCEPTORS, Generics.BYTES, Generics.BYTES, endpoint)
			.<ProducerInterceptor<byte[], byte[]>>giveTo(builder::withSharedProducerInterceptor,
					builder::withProducerInterceptorFactory);
		configurer.interceptors(PluginType.CONSUMER_INTERCEPTORS, Generics.BYTES, Generics.BYTES, endpoint)
			.<ConsumerInterceptor<byte[], byte[]>>giveTo(builder::withSharedConsumerInterceptor,
					builder::withConsumerInterceptorFactory);
		PluginBeans beans = new PluginBeans(beanFactory);
		beans.single(ForwardingExceptionHandlers.DESERIALIZATION, null, endpoint.toString())
			.<DeserializationExceptionHandler>giveInstancesTo(builder::withSharedDeserializationExceptionHandler,
					builder::withDeserializationExceptionHandler);
		beans.single(ForwardingExceptionHandlers.PROCESSING, null, endpoint.toString())
			.<ProcessingExceptionHandler>giveInstancesTo(builder::withSharedProcessingExceptionHandler,
					builder::withProcessingExceptionHandler);
		beans.single(ForwardingExceptionHandlers.PRODUCTION, null, endpoint.toString())
			.<ProductionExceptionHandler>giveInstancesTo(builder::withSharedProductionExceptionHandler,
					builder::withProductionExceptionHandler);
		configurer.common(endpoint).accept(builder);
		configurer.each(KafkaStreamsBuilderCustomizer.class, (customizer) -> customizer.customize(builder));
		return builder;
	}

}
