package dev.sluice.flow.internal;

import java.util.List;
import java.util.stream.Stream;

import dev.sluice.flow.Source;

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
		boolean bounded) {

	Stream<Step> steps() {
		return this.links.stream().flatMap((link) -> link.path().stream());
	}

}
