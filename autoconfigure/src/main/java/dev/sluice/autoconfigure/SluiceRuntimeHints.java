package dev.sluice.autoconfigure;

import java.util.stream.Stream;

import org.apache.kafka.common.metrics.JmxReporter;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.kafka.support.serializer.DelegatingByTopicSerialization;
import org.springframework.kafka.support.serializer.DelegatingByTypeSerializer;
import org.springframework.kafka.support.serializer.DelegatingDeserializer;
import org.springframework.kafka.support.serializer.DelegatingSerializer;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import org.springframework.kafka.support.serializer.RetryingDeserializer;
import org.springframework.util.ClassUtils;

import dev.sluice.client.internal.ForwardingConsumerInterceptor;
import dev.sluice.client.internal.ForwardingDeserializer;
import dev.sluice.client.internal.ForwardingExceptionHandlers;
import dev.sluice.client.internal.ForwardingMetricsReporter;
import dev.sluice.client.internal.ForwardingPartitioner;
import dev.sluice.client.internal.ForwardingProducerInterceptor;
import dev.sluice.client.internal.ForwardingSaslHandler;
import dev.sluice.client.internal.ForwardingSerializer;
import dev.sluice.schema.JsonSchemaDeserializer;
import dev.sluice.schema.JsonSchemaSerde;
import dev.sluice.schema.JsonSchemaSerializer;
import dev.sluice.schema.avro.AvroDeserializer;
import dev.sluice.schema.avro.AvroSerde;
import dev.sluice.schema.avro.AvroSerializer;
import dev.sluice.schema.protobuf.ProtobufDeserializer;
import dev.sluice.schema.protobuf.ProtobufSerde;
import dev.sluice.schema.protobuf.ProtobufSerializer;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonSerializer;

/**
 * Declares the classes that Kafka creates by name, and the fields that Sluice reads.
 */
class SluiceRuntimeHints implements RuntimeHintsRegistrar {

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		ReflectionHints reflection = hints.reflection();
		Stream.of(ForwardingSerializer.class, ForwardingDeserializer.class, ForwardingProducerInterceptor.class,
				ForwardingConsumerInterceptor.class, ForwardingPartitioner.class, ForwardingMetricsReporter.class,
				ForwardingSaslHandler.Login.class, ForwardingSaslHandler.Client.class, JmxReporter.class,
				JsonSerializer.class, JsonDeserializer.class, JsonSchemaSerializer.class, JsonSchemaDeserializer.class,
				JsonSchemaSerde.class, AvroSerializer.class, AvroDeserializer.class, AvroSerde.class,
				ProtobufSerializer.class, ProtobufDeserializer.class, ProtobufSerde.class, RethrowOutages.class)
			.forEach((type) -> reflection.registerType(type, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
		if (ClassUtils.isPresent("org.apache.kafka.streams.KafkaStreams", classLoader)) {
			Stream
				.of(ForwardingExceptionHandlers.DESERIALIZATION, ForwardingExceptionHandlers.PROCESSING,
						ForwardingExceptionHandlers.PRODUCTION)
				.forEach((pluginType) -> reflection.registerType(pluginType.forwarder(),
						MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
		}
		Stream.of(SpringKafkaField.values())
			.flatMap((each) -> each.field().stream())
			.forEach(reflection::registerField);
		Stream.of(ErrorHandlingDeserializer.class, RetryingDeserializer.class, DelegatingSerializer.class,
				DelegatingDeserializer.class, DelegatingByTypeSerializer.class, DelegatingByTopicSerialization.class)
			.forEach((wrapper) -> reflection.registerType(wrapper, MemberCategory.ACCESS_DECLARED_FIELDS));
	}

}
