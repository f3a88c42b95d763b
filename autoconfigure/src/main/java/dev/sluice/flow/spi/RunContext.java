package dev.sluice.flow.spi;

import java.util.function.Supplier;

import dev.sluice.serde.JsonMapping;

/**
 * The run, as its source, steps and destinations see it.
 */
public interface RunContext {

	String runName();

	/**
	 * Tells a run that ends by itself from a stream.
	 * @return whether the source fixes its end when the run starts
	 */
	boolean bounded();

	/**
	 * Gives the application's mapper.
	 * @return the mapper for typed rows, unless the user has chosen another
	 */
	JsonMapping mapping();

	/**
	 * Gives a value that lasts as long as the run. Sources and destinations are opened
	 * anew after a lost connection or transaction, and keep here what must outlive that.
	 * @param <S> the type of the value
	 * @param key identifies the value, by {@code equals}
	 * @param initial makes the value on first use
	 * @return the value
	 */
	<S> S runState(Object key, Supplier<S> initial);

}
