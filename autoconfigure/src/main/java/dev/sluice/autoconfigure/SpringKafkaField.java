package dev.sluice.autoconfigure;

import java.lang.reflect.Field;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.CompositeProducerInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * The fields of spring-kafka that have no accessor, and that plugging in must read.
 */
enum SpringKafkaField {

	ADMIN_SETTINGS(KafkaAdmin.class, "configs"),

	KEY_DESERIALIZERS(DefaultKafkaConsumerFactory.class, "keyDeserializerSupplier"),

	VALUE_DESERIALIZERS(DefaultKafkaConsumerFactory.class, "valueDeserializerSupplier"),

	TEMPLATE_INTERCEPTOR(KafkaTemplate.class, "producerInterceptor"),

	COMPOSITE_DELEGATES(CompositeProducerInterceptor.class, "delegates");

	private final Class<?> owner;

	private final String name;

	SpringKafkaField(Class<?> owner, String name) {
		this.owner = owner;
		this.name = name;
	}

	Field field() {
		return Objects.requireNonNull(ReflectionUtils.findField(this.owner, this.name),
				() -> "This version of spring-kafka lacks " + this.owner.getSimpleName() + "." + this.name
						+ ". Set sluice.plugins.spring-kafka=false.");
	}

	@SuppressWarnings({ "unchecked", "TypeParameterUnusedInFormals" }) // tests pin the
																		// types
	<T> @Nullable T find(Object instance) {
		Field field = field();
		ReflectionUtils.makeAccessible(field);
		return (T) ReflectionUtils.getField(field, instance);
	}

}
