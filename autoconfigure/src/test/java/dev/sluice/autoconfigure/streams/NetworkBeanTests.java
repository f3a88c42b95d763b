package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.operations.OperationsAutoConfiguration;
import dev.sluice.flow.Blame;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus.State;
import dev.sluice.testing.Threads;
import dev.sluice.testing.Waits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * {@code sluice.networks}, and the properties that networks share with streams.
 */
@Execution(ExecutionMode.CONCURRENT)
class NetworkBeanTests {

	private final MemoryDestination<Integer> written = new MemoryDestination<>();

	@TempDir
	Path folder;

	@Test
	void modeOnceRunsTheBeanUnderItsNameAndNotAgainAfterARestart() {
		app("mode: once", 3, (row) -> row).run((context) -> {
			Streams streams = context.getBean(Streams.class);
			streams.awaitDrained();
			context.pause();
			context.restart();
			streams.awaitDrained();

			assertThat(streams.run("paidOrders").orElseThrow().name()).isEqualTo("paidOrders");
			assertThat(this.written.rows()).containsExactly(0, 1, 2);
			assertThat(streams.getExitCode()).isZero();
		});
	}

	@Test
	void aContinuousNetworkThatFailsIsDownAndGivesTheExitCodeOne() {
		app("mode: continuous", 3, (row) -> 1 / row).run((context) -> {
			eventually().until(() -> health(context).equals(Status.DOWN));

			assertThat(run(context).isBounded()).isFalse();
			assertThat(SpringApplication.exit(context.getSourceApplicationContext())).isOne();
		});
	}

	@Test
	void scheduledRunsNeverOverlapAndAFailedOneIsDownUntilTheNextCompletes() {
		AtomicInteger calls = new AtomicInteger();
		CountDownLatch gate = new CountDownLatch(1);
		app("schedule: '* * * * * *'", 1, (row) -> {
			if (calls.incrementAndGet() == 1) {
				throw new IllegalArgumentException("The first run fails");
			}
			Waits.blockOn(gate);
			return row;
		}).run((context) -> {
			eventually().during(Duration.ofMillis(2200)).until(() -> calls.get() == 2);
			assertThat(health(context)).isEqualTo(Status.DOWN);
			assertThat(context.getBean(Streams.class).getExitCode()).isOne();

			gate.countDown();
			eventually().until(() -> health(context).equals(Status.UP));
			eventually().until(() -> context.getBean(Streams.class).getExitCode() == 0);
		});
		eventually().until(() -> Threads.names().noneMatch((name) -> name.startsWith("sluice-schedule-paidOrders")));
	}

	@ParameterizedTest
	@ValueSource(strings = { "schedule: '-'", "auto-start: false" })
	void aNetworkThatIsTurnedOffCanStillBeRunByHand(String yaml) {
		app(yaml, 1, (row) -> row).run((context) -> {
			Streams streams = context.getBean(Streams.class);

			assertThat(streams.run("paidOrders")).isEmpty();
			assertThat(streams.network("paidOrders").execute().written()).isOne();
		});
	}

	@Test
	void healthIsDownAtOnceDuringAnOutageAndUpAgainByItself() {
		AtomicBoolean down = new AtomicBoolean(true);
		CountDownLatch end = new CountDownLatch(1);
		app("outage-timeout: 50ms, blame.outage: java.lang.ArithmeticException", 200, (row) -> {
			if (row == 199) {
				Waits.blockOn(end);
			}
			return row / (down.get() ? 0 : 1);
		}).withPropertyValues("sluice.operations.stall-timeout=1h").run((context) -> {
			eventually().during(Duration.ofMillis(300)).until(() -> health(context).equals(Status.DOWN));
			down.set(false);
			eventually().until(() -> health(context).equals(Status.UP));
			assertThat(run(context).status().state()).isEqualTo(State.RUNNING);
			end.countDown();

			assertThat(run(context).await().written()).isEqualTo(200);
		});
	}

	@Test
	void failuresInARowAreAnOutageFromTheNumberThatIsSet() {
		Supplier<Network> fiveBad = () -> numbers(6, (row) -> 1 / (row / 5)).onError(ErrorPolicy.skip());
		app("mode: once", fiveBad).run((context) -> assertThat(run(context).await().skipped()).isEqualTo(5));
		app("mode: once, max-bad-in-a-row: 3, outage-timeout: 0s",
				() -> numbers(5, (row) -> 1 / (row / 5)).onError(ErrorPolicy.skip()))
			.run((context) -> assertThatThrownBy(run(context)::await).isInstanceOf(OutageException.class)
				.hasMessageContaining("maxBadInARow"));
	}

	@Test
	void aRequiredDeliveryFailsTheRunBeforeItWrites() {
		app("mode: once, require: exactly-once", 3, (row) -> row)
			.run((context) -> assertThatThrownBy(run(context)::await).hasMessageContaining("EXACTLY_ONCE"));

		assertThat(this.written.rows()).isEmpty();
	}

	@Test
	void anEntryThatIsTurnedOffNeedsNoBean() {
		StreamApps.with(this.folder, "sluice.networks.export.schedule: '-'")
			.run((context) -> assertThat(context.getBean(Streams.class).names()).isEmpty());
	}

	@Test
	void retriesAddToThePolicyThatTheBeanHas() {
		AtomicInteger calls = new AtomicInteger();
		app("mode: once, retries: 2, retry-back-off: 1ms", () -> numbers(2, (row) -> {
			calls.incrementAndGet();
			return 1 / row;
		}).onError(ErrorPolicy.skip())).run((context) -> {
			assertThat(run(context).await().skipped()).isOne();
			assertThat(calls).hasValue(4);
		});
	}

	@Test
	void blameFollowsTheOutermostListedExceptionAndItsClosestClass() {
		Function<Throwable, Blame> blame = new BlameProperties(List.of(NumberFormatException.class),
				List.of(IOException.class), List.of(IllegalArgumentException.class))
			.toFunction();

		assertThat(blame.apply(new NumberFormatException())).isEqualTo(Blame.RECORD);
		assertThat(blame.apply(new IllegalArgumentException(new IOException()))).isEqualTo(Blame.RUN);
		assertThat(blame.apply(new IllegalStateException(new SocketException()))).isEqualTo(Blame.OUTAGE);
		assertThat(blame.apply(new IllegalStateException())).isNull();
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
							payed-order: {mode: once}                          | Did you mean 'paidOrders'?
							payed-orders: {auto-start: false}                  | Did you mean 'paidOrders'?
							outbox-relay: {mode: once}                         | Set sluice.outbox.enabled=true
					paid-orders: {mod: once}                           | Did you mean sluice.networks.paid-orders.mode?
							paid-orders: {schedule: '0 2 * * *'}               | sluice.networks.paid-orders.schedule is not valid
							paid-orders: {schedule: '0 0 0 30 2 *'}            | that time never comes
							paid-orders: {mode: once, schedule: '@daily'}      | has both a mode and a schedule
							paid-orders: {max-bad-in-a-row: 0}                 | sluice.networks.paid-orders.max-bad-in-a-row is not valid
							paid-orders: {retries: -1}                         | sluice.networks.paid-orders.retries is not valid
							paid-orders: {blame.outage: java.lang.String}      | java.lang.String is not an exception
							paid-orders: {blame: {run: java.lang.Error, record: java.lang.Error}} | is in two of its lists
							""")
	void aMistakeStopsStartUpBeforeAnythingRuns(String yaml, String words) {
		StreamApps.with(this.folder, "sluice.networks: {" + yaml + "}")
			.withBean("paidOrders", Network.class, () -> numbers(1, (row) -> row))
			.run((context) -> assertThat(context.getStartupFailure())
				.hasStackTraceContaining(SluiceConfigurationException.class.getName())
				.hasStackTraceContaining(words));
		assertThat(this.written.rows()).isEmpty();
	}

	private ApplicationContextRunner app(String yaml, int count, UnaryOperator<Integer> step) {
		return app(yaml, () -> numbers(count, step));
	}

	private ApplicationContextRunner app(String yaml, Supplier<Network> network) {
		return StreamApps.with(this.folder, "sluice.networks.paid-orders: {" + yaml + "}")
			.withConfiguration(AutoConfigurations.of(OperationsAutoConfiguration.class))
			.withBean("paidOrders", Network.class, network);
	}

	private Network numbers(int count, UnaryOperator<Integer> step) {
		return MemorySource.of(IntStream.range(0, count).boxed().toList()).map(step).linkTo(this.written);
	}

	private static Run run(ApplicationContext context) {
		return context.getBean(Streams.class).run("paidOrders").orElseThrow();
	}

	private static Status health(ApplicationContext context) {
		return context.getBean(HealthIndicator.class).health().getStatus();
	}

}
