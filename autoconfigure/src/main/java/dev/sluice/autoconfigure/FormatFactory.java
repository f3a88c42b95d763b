package dev.sluice.autoconfigure;

import java.lang.reflect.Type;

import dev.sluice.serde.Format;
import dev.sluice.serde.JsonMapping;
import org.jspecify.annotations.Nullable;

/**
 * Creates the {@link Format} for one value of the {@code format} property. A bean of this
 * type adds a value beside the built-in {@code json}.
 */
public interface FormatFactory {

	/**
	 * Names the format.
	 * @return the value of the {@code format} property that selects it
	 */
	String name();

	/**
	 * Creates the format of one source or destination, without opening a connection. It
	 * is called during start-up, so an exception stops the application.
	 * @param <T> the type of the rows
	 * @param request what the format is needed for
	 * @return the format, from which each client gets its own serializer or deserializer
	 */
	<T> Format<T> create(Request request);

	/**
	 * What a format is needed for.
	 *
	 * @param type the type of the rows; {@code byte[]} stands for JSON text
	 * @param mapping the application's mapper
	 * @param cluster the name under {@code sluice.clusters}, or {@code null} for the
	 * default cluster
	 * @param options the property under which the format's own options are, such as
	 * {@code sluice.sources.orders.schema}
	 * @param writes whether rows are written; otherwise they are read
	 */
	record Request(Type type, JsonMapping mapping, @Nullable String cluster, String options, boolean writes) {
	}

}
