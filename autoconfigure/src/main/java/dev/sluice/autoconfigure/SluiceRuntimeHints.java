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

import dev.sluice.client.internal.ConsumerInterceptorBridge;
import dev.sluice.client.internal.DeserializerBridge;
import dev.sluice.client.internal.HandlerBridges;
import dev.sluice.client.internal.PartitionerBridge;
import dev.sluice.client.internal.ProducerInterceptorBridge;
import dev.sluice.client.internal.ReporterBridge;
import dev.sluice.client.internal.SaslBridge;
import dev.sluice.client.internal.SerializerBridge;
import dev.sluice.schema.JsonSchemaDeserializer;
import dev.sluice.schema.JsonSchemaSerde;
import dev.sluice.schema.JsonSchemaSerializer;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonSerializer;

/**
 * Declares the classes that Kafka creates by name, and the fields that Sluice reads.
 */
class SluiceRuntimeHints implements RuntimeHintsRegistrar {

	@Override
	public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
		ReflectionHints reflection = hints.reflection();
		Stream.of(SerializerBridge.class, DeserializerBridge.class, ProducerInterceptorBridge.class,
				ConsumerInterceptorBridge.class, PartitionerBridge.class, ReporterBridge.class, SaslBridge.Login.class,
				SaslBridge.Client.class, JmxReporter.class, JsonSerializer.class, JsonDeserializer.class,
				JsonSchemaSerializer.class, JsonSchemaDeserializer.class, JsonSchemaSerde.class)
			.forEach((type) -> reflection.registerType(type, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
		if (ClassUtils.isPresent("org.apache.kafka.streams.KafkaStreams", classLoader)) {
			Stream.of(HandlerBridges.DESERIALIZATION, HandlerBridges.PROCESSING, HandlerBridges.PRODUCTION)
				.forEach((slot) -> reflection.registerType(slot.bridge(), MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS));
		}
		Stream.of(PrivateField.values()).forEach((field) -> reflection.registerField(field.field()));
		Stream.of(ErrorHandlingDeserializer.class, RetryingDeserializer.class, DelegatingSerializer.class,
				DelegatingDeserializer.class, DelegatingByTypeSerializer.class, DelegatingByTopicSerialization.class)
			.forEach((wrapper) -> reflection.registerType(wrapper, MemberCategory.ACCESS_DECLARED_FIELDS));
	}

}
