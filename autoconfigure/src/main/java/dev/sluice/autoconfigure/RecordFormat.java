package dev.sluice.autoconfigure;

import java.lang.reflect.Type;
import java.util.function.Supplier;

import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonMapping;

/**
 * How values are encoded in a topic. A bean of this type adds a value to the
 * {@code format} property, beside the built-in {@code json}.
 * <p>
 * Both methods are called while a source or destination is declared, so what they throw
 * stops start-up. They open no connection. The factory that they return is called for
 * each client, which configures its serde, hands it a cluster id resolver and closes it.
 */
public interface RecordFormat {

	/**
	 * Names the format.
	 * @return the value of the {@code format} property that chooses it
	 */
	String name();

	<T> Supplier<Serializer<T>> serializers(Request request);

	<T> Supplier<Deserializer<T>> deserializers(Request request);

	/**
	 * What serdes are wanted for.
	 *
	 * @param type the type of the rows; {@code byte[]} stands for JSON text
	 * @param mapping the application's mapper
	 * @param cluster the name under {@code sluice.clusters}, or {@code null} for the
	 * default cluster
	 * @param options the property under which the format's own options are, such as
	 * {@code sluice.sources.orders.schema}
	 */
	record Request(Type type, JsonMapping mapping, @Nullable String cluster, String options) {
	}

}
