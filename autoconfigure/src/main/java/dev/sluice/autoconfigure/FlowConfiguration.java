package dev.sluice.autoconfigure;

import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.thread.Threading;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.util.function.SingletonSupplier;

import dev.sluice.autoconfigure.internal.DatabaseConnectors;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.serde.JsonMapping;

@Configuration(proxyBeanMethods = false)
@Import(DeclaredBeanRegistrar.class)
class FlowConfiguration {

	@Bean
	RuntimeBeans sluiceRuntimeBeans(ObjectProvider<RunListener> listeners, ObjectProvider<JsonMapping> mapping) {
		return new RuntimeBeans(SingletonSupplier.of(() -> listeners.orderedStream().toList()),
				SingletonSupplier.of(mapping::getObject));
	}

	@Bean(destroyMethod = "")
	@ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
	SluiceRuntime sluiceRuntime(RuntimeBeans beans, Environment environment) {
		ThreadFactory workers = Threading.VIRTUAL.isActive(environment)
				? new VirtualThreadTaskExecutor("sluice-worker-").getVirtualThreadFactory() : null;
		return new SluiceRuntime(beans.listeners(), beans.mapping(), workers);
	}

	@Bean
	RuntimeLifecycle sluiceRuntimeLifecycle(SluiceRuntime runtime, ApplicationContext context, RuntimeBeans beans) {
		return new RuntimeLifecycle(runtime, context, List.of(beans.listeners(), beans.mapping()));
	}

	@Bean
	KafkaFlowBuilders kafkaFlowBuilders(ClusterSettings clusters, ClientConfigurer clients, SluiceRuntime runtime) {
		return new KafkaFlowBuilders(clusters, clients, runtime);
	}

	@Bean(DeclaredBeanFactory.BEAN_NAME)
	DeclaredBeanFactory sluiceDeclaredBeanFactory(SluiceProperties properties, KafkaFlowBuilders builders,
			SluiceRuntime runtime, ObjectProvider<DatabaseConnectors> databases) {
		return new DeclaredBeanFactory(properties, new TopicConnectors(properties, builders), runtime, databases);
	}

	/**
	 * The beans that runs use. They are looked up late, so they may depend on a source.
	 */
	record RuntimeBeans(Supplier<List<RunListener>> listeners, Supplier<JsonMapping> mapping) {
	}

}
