package dev.sluice.flow.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.sluice.flow.Origin;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.serde.JsonMapping;

/**
 * All that a run is to do.
 *
 * @param source what it reads
 * @param declaredSource whose dead letters it writes; in a replay, not what it reads
 * @param links where rows go
 * @param settings how
 * @param bounded whether it fixes its end when it starts
 */
public record Plan(Source<?> source, Source<?> declaredSource, List<Link> links, RunSettings settings,
		boolean bounded, Map<Object, Object> state) implements RunContext {

	public Plan(Source<?> source, Source<?> declaredSource, List<Link> links, RunSettings settings, boolean bounded) {
		this(source, declaredSource, links, settings, bounded, new ConcurrentHashMap<>());
	}

	@Override
	public String runName() {
		return this.settings.name;
	}

	@Override
	public JsonMapping mapping() {
		return this.settings.mapping.get();
	}

	@Override
	@SuppressWarnings("unchecked")
	public <S> S runState(Object key, Supplier<S> initial) {
		return (S) this.state.computeIfAbsent(key, (unused) -> initial.get());
	}

	Map<Origin, Throwable> refused() {
		return runState(Plan.class, ConcurrentHashMap::new);
	}

	Stream<Step> steps() {
		return this.links.stream().flatMap((link) -> link.path().stream());
	}

}
