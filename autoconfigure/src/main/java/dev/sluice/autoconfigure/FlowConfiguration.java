package dev.sluice.autoconfigure;

import java.util.concurrent.ThreadFactory;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.thread.Threading;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

import dev.sluice.flow.RunListener;
import dev.sluice.serde.JsonMapping;

@Configuration(proxyBeanMethods = false)
@Import(DeclaredFlowRegistrar.class)
class FlowConfiguration {

	@Bean
	KafkaFlowBuilders kafkaFlowBuilders(ClusterSettings clusters, ClientConfigurer clients,
			ObjectProvider<JsonMapping> mapping, ObjectProvider<RunListener> listeners, Environment environment) {
		ThreadFactory workers = Threading.VIRTUAL.isActive(environment)
				? new VirtualThreadTaskExecutor("sluice-worker-").getVirtualThreadFactory() : null;
		return new KafkaFlowBuilders(clusters, clients, mapping, new RunListenerBeans(listeners), workers);
	}

	@Bean(DeclaredFlows.BEAN_NAME)
	DeclaredFlows sluiceDeclaredFlows(SluiceProperties properties, KafkaFlowBuilders builders) {
		return new DeclaredFlows(properties, builders);
	}

}
