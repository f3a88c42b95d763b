package dev.sluice.autoconfigure;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.CompositeProducerInterceptor;
import org.springframework.util.ReflectionUtils;

/**
 * The private fields of spring-kafka that Sluice reads because they have no accessor. If
 * a version of spring-kafka lacks one, only the feature that needs it is left out.
 */
enum SpringKafkaField {

	ADMIN_SETTINGS(KafkaAdmin.class, "configs", Map.class, "MetricsReporter beans do not reach KafkaAdmin"),

	KEY_DESERIALIZERS(DefaultKafkaConsumerFactory.class, "keyDeserializerSupplier", Supplier.class,
			"the deserializers of its consumers get no cluster id resolver"),

	VALUE_DESERIALIZERS(DefaultKafkaConsumerFactory.class, "valueDeserializerSupplier", Supplier.class,
			"the deserializers of its consumers get no cluster id resolver"),

	TEMPLATE_INTERCEPTOR(KafkaTemplate.class, "producerInterceptor", ProducerInterceptor.class,
			"an interceptor bean that is also set on a KafkaTemplate runs twice"),

	COMPOSITE_DELEGATES(CompositeProducerInterceptor.class, "delegates", List.class,
			"an interceptor bean that is also in a KafkaTemplate's composite interceptor runs twice");

	private static final Logger logger = LoggerFactory.getLogger(SpringKafkaField.class);

	private final Class<?> owner;

	private final String name;

	private final Class<?> type;

	private final String consequence;

	SpringKafkaField(Class<?> owner, String name, Class<?> type, String consequence) {
		this.owner = owner;
		this.name = name;
		this.type = type;
		this.consequence = consequence;
	}

	/** Finds the field, or logs what does not work without it. */
	Optional<Field> field() {
		Field field = ReflectionUtils.findField(this.owner, this.name, this.type);
		if (field != null && field.trySetAccessible()) {
			return Optional.of(field);
		}
		logger.warn("Sluice cannot read {}.{} in this version of spring-kafka, so {}", this.owner.getSimpleName(),
				this.name, this.consequence);
		return Optional.empty();
	}

	/**
	 * Returns the field's value, which is empty if it is null or the field is missing.
	 */
	@SuppressWarnings("unchecked") // field() has checked the raw type
	<T> Optional<T> read(Object instance) {
		return field().map((field) -> (T) ReflectionUtils.getField(field, instance));
	}

}
