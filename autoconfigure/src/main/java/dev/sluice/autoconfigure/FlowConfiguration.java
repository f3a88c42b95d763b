package dev.sluice.autoconfigure;

import java.util.concurrent.ThreadFactory;

import dev.sluice.flow.RunListener;
import dev.sluice.serde.JsonMapping;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.thread.Threading;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

@Configuration(proxyBeanMethods = false)
@Import(DeclaredBeanRegistrar.class)
class FlowConfiguration {

	@Bean
	KafkaFlowBuilders kafkaFlowBuilders(ClusterSettings clusters, ClientConfigurer clients,
			ObjectProvider<JsonMapping> mapping, ObjectProvider<RunListener> listeners, Environment environment) {
		ThreadFactory workers = Threading.VIRTUAL.isActive(environment)
				? new VirtualThreadTaskExecutor("sluice-worker-").getVirtualThreadFactory() : null;
		return new KafkaFlowBuilders(clusters, clients, mapping, new RunListenerBeans(listeners), workers);
	}

	@Bean(DeclaredBeanFactory.BEAN_NAME)
	DeclaredBeanFactory sluiceDeclaredFlows(SluiceProperties properties, KafkaFlowBuilders builders) {
		return new DeclaredBeanFactory(properties, builders);
	}

}
