package dev.sluice.autoconfigure.operations;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Run;
import dev.sluice.flow.Source;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

/**
 * The actuator endpoint {@code sluice}. It shows names, states and counts, and no
 * setting.
 */
@Endpoint(id = "sluice")
public class SluiceEndpoint {

	private final RunRegistry registry;

	private final ListableBeanFactory beans;

	SluiceEndpoint(RunRegistry registry, ListableBeanFactory beans) {
		this.registry = registry;
		this.beans = beans;
	}

	@ReadOperation
	public Overview overview() {
		Map<String, RunReport> streams = reports(this.registry.streams(), RunReport::of);
		Map<String, RunReport> runs = reports(this.registry.boundedRuns(), RunReport::of);
		// A declared stream is listed as a stream also before it starts, and when its
		// runs are bounded.
		this.beans.getBeanProvider(Streams.class)
			.ifAvailable((declared) -> declared.names()
				.forEach((name) -> streams.computeIfAbsent(name,
						(absent) -> runs.containsKey(name) ? runs.remove(name) : RunReport.of(new TrackedRuns()))));
		return new Overview(beansOf(Source.class), beansOf(Destination.class), streams, runs);
	}

	/**
	 * Pauses or resumes a stream in this instance of the application.
	 * @param stream the stream's name
	 * @param action what to do
	 * @return the stream's report after the action
	 */
	@WriteOperation
	public RunReport control(@Selector String stream, Action action) {
		TrackedRuns tracked = this.registry.streams().get(stream);
		if (tracked == null || tracked.active().isEmpty()) {
			String reason = "No stream of that name is running";
			throw new InvalidEndpointRequestException(reason, reason);
		}
		tracked.active().forEach((action == Action.PAUSE) ? Run::pause : Run::resume);
		return RunReport.of(tracked);
	}

	private Map<String, RunReport> beansOf(Class<?> type) {
		return reports(this.beans.getBeansOfType(type, false, false),
				(bean) -> RunReport.of(this.registry.using(bean)));
	}

	private static <V> Map<String, RunReport> reports(Map<String, V> named, Function<V, RunReport> report) {
		Map<String, RunReport> reports = new TreeMap<>();
		named.forEach((name, each) -> reports.put(name, report.apply(each)));
		return reports;
	}

	/**
	 * What can be asked of a stream.
	 */
	public enum Action {

		PAUSE, RESUME

	}

	/**
	 * The endpoint's response.
	 *
	 * @param sources the source beans, with the runs that read them
	 * @param destinations the destination beans, with the runs that write to them
	 * @param streams the streams, by name
	 * @param runs the other runs, which have an end, by name
	 */
	public record Overview(Map<String, RunReport> sources, Map<String, RunReport> destinations,
			Map<String, RunReport> streams, Map<String, RunReport> runs) implements OperationResponseBody {

	}

}
