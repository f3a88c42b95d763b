package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Run;
import dev.sluice.flow.Source;

/**
 * The actuator endpoint {@code sluice}. It shows names, states and counts, and no setting
 * or data. It cannot replay or rewind.
 */
@Endpoint(id = "sluice")
public class SluiceEndpoint implements DisposableBean {

	private static final String NOT_DECLARED = "No stream of that name is under sluice.streams or sluice.networks";

	private final DeadLetterCounter letters = new DeadLetterCounter(Duration.ofSeconds(5));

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
	 * Reports on one stream, and counts its pending dead letters. It answers within about
	 * five seconds.
	 * @param stream the stream's name
	 * @return the report, or {@code null} if there is no such stream
	 */
	@ReadOperation
	public @Nullable StreamReport stream(@Selector String stream) {
		RunReport report = overview().streams().get(stream);
		if (report == null) {
			return null;
		}
		return new StreamReport(report,
				declaring(stream).map(
						(streams) -> this.letters.report(stream, (limit) -> streams.network(stream).deadLetters(limit)))
					.orElseGet(() -> DeadLetterReport.unknown(NOT_DECLARED)));
	}

	/**
	 * Pauses, resumes or restarts a stream in this instance of the application.
	 * @param stream the stream's name
	 * @param action what to do
	 * @return the stream's report after the action
	 */
	@WriteOperation
	public RunReport control(@Selector String stream, Action action) {
		if (action == Action.RESTART) {
			if (!declaring(stream).orElseThrow(() -> refusal(NOT_DECLARED)).restart(stream)) {
				throw refusal("Only a stream that has failed can be restarted");
			}
			return Objects.requireNonNull(overview().streams().get(stream));
		}
		TrackedRuns tracked = this.registry.streams().get(stream);
		if (tracked == null || tracked.active().isEmpty()) {
			throw refusal("No stream of that name is running");
		}
		tracked.active().forEach((action == Action.PAUSE) ? Run::pause : Run::resume);
		return RunReport.of(tracked);
	}

	@Override
	public void destroy() {
		this.letters.close();
	}

	private Optional<Streams> declaring(String stream) {
		return this.beans.getBeanProvider(Streams.class)
			.stream()
			.filter((streams) -> streams.names().contains(stream))
			.findFirst();
	}

	private static InvalidEndpointRequestException refusal(String reason) {
		return new InvalidEndpointRequestException(reason, reason);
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

		PAUSE, RESUME, RESTART

	}

	/**
	 * The endpoint's response for one stream.
	 *
	 * @param stream how it stands
	 * @param deadLetters its pending dead letters
	 */
	public record StreamReport(RunReport stream, DeadLetterReport deadLetters) implements OperationResponseBody {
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
