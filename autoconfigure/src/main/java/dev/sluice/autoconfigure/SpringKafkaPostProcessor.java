package dev.sluice.autoconfigure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

import dev.sluice.client.internal.ConfigMaps;
import dev.sluice.client.internal.PluginRegistry;
import dev.sluice.client.internal.PluginType;
import dev.sluice.client.internal.StreamsPluginConfig;
import org.apache.kafka.clients.producer.Partitioner;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.kafka.config.StreamsBuilderFactoryBean;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.CompositeProducerInterceptor;
import org.springframework.util.ClassUtils;

/**
 * Adds plug-in beans to spring-kafka's factories, the application's own as well as
 * Boot's. A factory that gets no plug-in keeps its settings unchanged.
 */
final class SpringKafkaPostProcessor implements BeanPostProcessor {

	private final ConfigurableListableBeanFactory beanFactory;

	private final PluginBeans beans;

	private final boolean streamsPresent;

	/** Interceptors that a template runs itself, which must not run a second time. */
	private final Map<Object, List<Object>> runByTemplates = Collections.synchronizedMap(new IdentityHashMap<>());

	SpringKafkaPostProcessor(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
		this.beans = new PluginBeans(beanFactory);
		this.streamsPresent = ClassUtils.isPresent("org.apache.kafka.streams.KafkaStreams",
				beanFactory.getBeanClassLoader());
	}

	@Override
	public Object postProcessBeforeInitialization(Object bean, String name) {
		String user = "The bean '" + name + "'";
		if (bean instanceof DefaultKafkaProducerFactory<?, ?> factory) {
			plugInto(factory, user);
		}
		else if (bean instanceof DefaultKafkaConsumerFactory<?, ?> factory) {
			plugInto(factory, user);
		}
		else if (bean instanceof KafkaAdmin admin) {
			SpringKafkaField.ADMIN_SETTINGS.<Map<String, Object>>read(admin)
				.ifPresent((configs) -> change(admin.getConfigurationProperties(), configs::putAll,
						(settings, plugins) -> addReporters(settings, plugins, user)));
		}
		else if (bean instanceof KafkaTemplate<?, ?> template) {
			noteInterceptors(template);
		}
		else if (this.streamsPresent) {
			Streams.plugInto(bean, this, user);
		}
		return bean;
	}

	private void plugInto(DefaultKafkaProducerFactory<?, ?> factory, String user) {
		change(factory.getConfigurationProperties(), factory::updateConfigs, (settings, plugins) -> {
			SpringKafkaSerdes.add(factory, settings, plugins);
			PluginBeans.Selection interceptors = interceptors(PluginType.PRODUCER_INTERCEPTORS, Generics.ANY, user);
			if (!interceptors.beans().isEmpty()) {
				plugins.defer(PluginType.PRODUCER_INTERCEPTORS,
						() -> interceptors.without((bean) -> isRunByTemplate(factory, bean)).plugins());
			}
			defer(plugins, PluginType.PARTITIONER, partitioner(user));
			plugins.install(settings, PluginType.PRODUCER_INTERCEPTORS, PluginType.PARTITIONER);
			addReporters(settings, plugins, user);
		});
	}

	private void plugInto(DefaultKafkaConsumerFactory<?, ?> factory, String user) {
		change(factory.getConfigurationProperties(), factory::updateConfigs, (settings, plugins) -> {
			SpringKafkaSerdes.add(factory, settings, plugins);
			defer(plugins, PluginType.CONSUMER_INTERCEPTORS,
					interceptors(PluginType.CONSUMER_INTERCEPTORS, Generics.ANY, user));
			plugins.install(settings, PluginType.CONSUMER_INTERCEPTORS);
			addReporters(settings, plugins, user);
		});
	}

	private static void change(Map<String, Object> present, Consumer<Map<String, Object>> update,
			BiConsumer<Map<String, Object>, PluginRegistry> change) {
		// Settings that were copied from another factory already have its plug-ins.
		if (!PluginRegistry.isIn(present)) {
			Map<String, Object> settings = new HashMap<>(present);
			change.accept(settings, new PluginRegistry());
			settings.entrySet().removeAll(present.entrySet());
			update.accept(settings);
		}
	}

	private void addReporters(Map<String, Object> settings, PluginRegistry plugins, String user) {
		defer(plugins, PluginType.REPORTERS, this.beans.reporters(null, user));
		plugins.install(settings, PluginType.REPORTERS);
	}

	private PluginBeans.Selection interceptors(PluginType pluginType, ResolvableType carried, String user) {
		return this.beans.interceptors(pluginType, carried, carried, null, user);
	}

	/** If there are several partitioners, those named by destinations are left out. */
	private PluginBeans.Selection partitioner(String user) {
		List<PluginBean> candidates = new ArrayList<>(this.beans.automatic(Partitioner.class));
		if (candidates.size() > 1 && candidates.stream().noneMatch(PluginBean::isPrimary)) {
			Set<String> named = this.beanFactory.getBean(SluiceProperties.class).namedPartitioners();
			candidates.removeIf((bean) -> named.contains(bean.name()));
		}
		return new PluginBeans.Selection(PluginBeans.single(candidates, user).stream().toList(), false,
				PluginBean::plugin);
	}

	private static void defer(PluginRegistry plugins, PluginType pluginType, PluginBeans.Selection selection) {
		if (!selection.beans().isEmpty()) {
			plugins.defer(pluginType, selection::plugins);
		}
	}

	private void noteInterceptors(KafkaTemplate<?, ?> template) {
		Object interceptor = SpringKafkaField.TEMPLATE_INTERCEPTOR.read(template).orElse(null);
		if (interceptor != null) {
			this.runByTemplates.computeIfAbsent(template.getProducerFactory(), (key) -> new CopyOnWriteArrayList<>())
				.addAll((interceptor instanceof CompositeProducerInterceptor)
						? SpringKafkaField.COMPOSITE_DELEGATES.<List<Object>>read(interceptor).orElse(List.of())
						: List.of(interceptor));
		}
	}

	private boolean isRunByTemplate(Object factory, PluginBean bean) {
		return !bean.isPrototype() && this.runByTemplates.getOrDefault(factory, List.of())
			.stream()
			.anyMatch((run) -> run == bean.instance());
	}

	// A class of its own, loaded only when Kafka Streams is there.
	private static final class Streams {

		static void plugInto(Object bean, SpringKafkaPostProcessor owner, String user) {
			if (bean instanceof StreamsBuilderFactoryBean factory) {
				Properties present = factory.getStreamsConfiguration();
				PluginRegistry plugins = new PluginRegistry();
				for (PluginType pluginType : List.of(PluginType.PRODUCER_INTERCEPTORS,
						PluginType.CONSUMER_INTERCEPTORS)) {
					defer(plugins, pluginType, owner.interceptors(pluginType, Generics.BYTES, user));
				}
				defer(plugins, PluginType.REPORTERS, owner.beans.reporters(null, user));
				if (present != null && !PluginRegistry.isIn(ConfigMaps.toMap(present))) {
					factory.setStreamsConfiguration(StreamsPluginConfig.install(ConfigMaps.toMap(present), plugins));
				}
			}
		}

	}

}
