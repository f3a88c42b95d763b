package dev.sluice.schema.internal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * A schema's text together with all the schemas that it refers to, directly or not. The
 * serdes of one registry client share an instance, so a schema is compiled once.
 */
public final class ResolvedSchema {

	private final String text;

	private final Map<String, String> references;

	private final Map<Class<?>, Object> compiled = new ConcurrentHashMap<>();

	public ResolvedSchema(String text, Map<String, String> references) {
		this.text = text;
		this.references = Collections.unmodifiableMap(new LinkedHashMap<>(references));
	}

	public String text() {
		return this.text;
	}

	/**
	 * Returns the referenced schemas.
	 * @return their texts, by the name that refers to each, and each after those that it
	 * refers to
	 */
	public Map<String, String> references() {
		return this.references;
	}

	/**
	 * Returns a compiled form of this schema.
	 * @param <C> the compiled form
	 * @param type its class
	 * @param compiler called on first use
	 * @return the compiled schema
	 */
	public <C> C compiled(Class<C> type, Function<ResolvedSchema, C> compiler) {
		return type.cast(this.compiled.computeIfAbsent(type, (key) -> compiler.apply(this)));
	}

}
