package dev.sluice.client;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

import dev.sluice.client.internal.ConfigMaps;
import dev.sluice.client.internal.ForwardingExceptionHandlers;
import dev.sluice.client.internal.KafkaStreamsFactory;
import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;
import org.jspecify.annotations.Nullable;

/**
 * Builds one {@link KafkaStreams} from a topology, settings and plug-in instances, by the
 * rules of {@link ClientBuilder}.
 * <p>
 * Streams runs several clients on several threads. An instance serves them all, so it
 * must be thread-safe; a factory makes one for each. Interceptors see bytes, and those
 * for consumers see the input topics only, not the restoring of state.
 */
public final class KafkaStreamsBuilder extends ClientBuilder<KafkaStreamsBuilder, KafkaStreams> {

	private @Nullable Topology topology;

	private @Nullable KafkaClientSupplier clientSupplier;

	private Time time = Time.SYSTEM;

	/**
	 * Starts without a topology, which {@link #withTopology} must then give.
	 * @param config the settings
	 */
	public KafkaStreamsBuilder(Map<String, ?> config) {
		super(config);
	}

	public KafkaStreamsBuilder(Topology topology, Map<String, ?> config) {
		this(config);
		this.topology = topology;
	}

	public KafkaStreamsBuilder(Topology topology, Properties config) {
		this(topology, ConfigMaps.toMap(config));
	}

	public KafkaStreamsBuilder(Topology topology, StreamsConfig config) {
		this(topology, config.originals());
	}

	public KafkaStreamsBuilder withTopology(Topology topology) {
		this.topology = topology;
		return this;
	}

	public KafkaStreamsBuilder withTime(Time time) {
		this.time = time;
		return this;
	}

	public KafkaStreamsBuilder withKafkaClientSupplier(KafkaClientSupplier supplier) {
		this.clientSupplier = supplier;
		return this;
	}

	public KafkaStreamsBuilder withProducerInterceptors(
			List<? extends ProducerInterceptor<? super byte[], ? super byte[]>> interceptors) {
		interceptors.forEach(this::withProducerInterceptor);
		return this;
	}

	public KafkaStreamsBuilder withProducerInterceptor(
			ProducerInterceptor<? super byte[], ? super byte[]> interceptor) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaStreamsBuilder withSharedProducerInterceptor(
			ProducerInterceptor<? super byte[], ? super byte[]> interceptor) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaStreamsBuilder withProducerInterceptorFactory(
			Supplier<? extends ProducerInterceptor<? super byte[], ? super byte[]>> factory) {
		return with(PluginType.PRODUCER_INTERCEPTORS, Plugin.factory(factory));
	}

	public KafkaStreamsBuilder withConsumerInterceptors(
			List<? extends ConsumerInterceptor<? super byte[], ? super byte[]>> interceptors) {
		interceptors.forEach(this::withConsumerInterceptor);
		return this;
	}

	public KafkaStreamsBuilder withConsumerInterceptor(
			ConsumerInterceptor<? super byte[], ? super byte[]> interceptor) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.owned(interceptor));
	}

	public KafkaStreamsBuilder withSharedConsumerInterceptor(
			ConsumerInterceptor<? super byte[], ? super byte[]> interceptor) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.shared(interceptor));
	}

	public KafkaStreamsBuilder withConsumerInterceptorFactory(
			Supplier<? extends ConsumerInterceptor<? super byte[], ? super byte[]>> factory) {
		return with(PluginType.CONSUMER_INTERCEPTORS, Plugin.factory(factory));
	}

	public KafkaStreamsBuilder withDeserializationExceptionHandler(DeserializationExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.DESERIALIZATION, Plugin.owned(handler));
	}

	public KafkaStreamsBuilder withSharedDeserializationExceptionHandler(DeserializationExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.DESERIALIZATION, Plugin.shared(handler));
	}

	public KafkaStreamsBuilder withProcessingExceptionHandler(ProcessingExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.PROCESSING, Plugin.owned(handler));
	}

	public KafkaStreamsBuilder withSharedProcessingExceptionHandler(ProcessingExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.PROCESSING, Plugin.shared(handler));
	}

	public KafkaStreamsBuilder withProductionExceptionHandler(ProductionExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.PRODUCTION, Plugin.owned(handler));
	}

	public KafkaStreamsBuilder withSharedProductionExceptionHandler(ProductionExceptionHandler handler) {
		return with(ForwardingExceptionHandlers.PRODUCTION, Plugin.shared(handler));
	}

	/**
	 * Builds the application, and does not start it.
	 * @return the application, which the caller closes
	 * @throws IllegalStateException if there is no topology, or this builder has built
	 * before
	 */
	public KafkaStreams build() {
		return create((settings, plugins) -> {
			if (this.topology == null) {
				throw new IllegalStateException("There is no topology to run: call withTopology(..) before build()");
			}
			return KafkaStreamsFactory.create(this.topology, settings, plugins, this.clientSupplier, this.time);
		}, (streams) -> streams);
	}

}
