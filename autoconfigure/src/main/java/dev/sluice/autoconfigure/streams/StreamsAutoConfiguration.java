package dev.sluice.autoconfigure.streams;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.KafkaFlowBuilders;
import dev.sluice.autoconfigure.SluiceAutoConfiguration;
import dev.sluice.autoconfigure.SluiceProperties;
import dev.sluice.autoconfigure.internal.CommandMode;
import dev.sluice.autoconfigure.internal.KafkaSettingNames;
import dev.sluice.autoconfigure.internal.UnknownProperties;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.json.Generator;
import dev.sluice.json.JsonStream;
import dev.sluice.json.simulation.Simulator;

/**
 * Streams and their simulations. No bean depends on a property being set, so a build that
 * was processed ahead of time takes other streams at run time.
 */
@AutoConfiguration(after = SluiceAutoConfiguration.class)
@ConditionalOnBean(KafkaFlowBuilders.class)
@EnableConfigurationProperties(StreamsProperties.class)
public final class StreamsAutoConfiguration {

	@Bean
	static ConfigurationPropertiesBindHandlerAdvisor sluiceYamlLiterals() {
		return YamlLiteralBindHandler::new;
	}

	@Bean
	StreamCatalog sluiceStreamCatalog(StreamsProperties properties, SluiceProperties declared,
			Map<String, Generator> generators, ObjectProvider<JsonStream> beans, ResourceLoader resources,
			Environment environment) {
		UnknownProperties.check(environment, StreamsProperties.class);
		KafkaSettingNames.warnOfMisspelt("sluice", properties);
		return new StreamCatalog(properties, declared, generators, beans.orderedStream().toList(), resources);
	}

	@Bean
	@ConditionalOnMissingBean
	Simulator sluiceSimulator(StreamCatalog catalog) {
		return new Simulator(catalog.streams().stream().map(DeclaredStream::stream).toList());
	}

	@Bean
	static CommandMode sluiceSimulationMode(Environment environment) {
		String folder = Binder.get(environment).bind("sluice.simulate", String.class).orElse(null);
		return new CommandMode((folder == null) ? null : (context) -> {
			Simulator.Report report = context.getBean(Simulator.class)
				.run(Path.of(folder.isBlank() ? "simulations" : folder));
			return new CommandMode.Outcome(report.text(), (report.failed() == 0) ? 0 : 1);
		});
	}

	@Bean
	Streams sluiceStreams(StreamCatalog catalog, StreamsProperties properties, SluiceProperties declared,
			KafkaFlowBuilders builders, SluiceRuntime runtime, ConfigurableApplicationContext context) {
		StreamTopics topics = new StreamTopics(catalog.streams(), builders, StringUtils.hasText(properties.template()),
				context.getEnvironment());
		StreamNetworks streams = new StreamNetworks(topics, new ConnectorBeans(context.getBeanFactory(), declared),
				runtime);
		List<ManagedNetwork> all = new ArrayList<>();
		for (DeclaredStream stream : catalog.streams()) {
			Network network = streams.network(stream);
			all.add(new ManagedNetwork(stream.name(), () -> network, stream.options(), runtime));
		}
		all.addAll(NetworkBeans.of(properties.networks(), context, runtime));
		return new Streams(all, context);
	}

	@Bean
	@Order(0)
	ApplicationRunner sluiceDrainedStreams(Streams streams) {
		return (arguments) -> streams.awaitDrained();
	}

}
