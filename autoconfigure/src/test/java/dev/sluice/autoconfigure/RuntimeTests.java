package dev.sluice.autoconfigure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import dev.sluice.autoconfigure.operations.OperationsAutoConfiguration;
import dev.sluice.flow.JsonLinesDestination;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.Waits;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Runs that were not declared belong to their application context all the same.
 */
@Isolated("A SpringApplication would own the runs of other tests")
class RuntimeTests {

	private final ApplicationContextRunner app = Apps.bare()
		.withConfiguration(AutoConfigurations.of(OperationsAutoConfiguration.class))
		.withBean(SimpleMeterRegistry.class);

	@Test
	void aRunFromMemoryHasMetricsAndAListenerThatIsAlsoGivenByHandHearsOnce() {
		Heard heard = new Heard();
		this.app.withBean(Heard.class, () -> heard).run((context) -> {
			three("memory").listener(heard).execute();

			assertThat(written(context, "memory")).isEqualTo(3);
			assertThat(heard.finished).containsExactly("memory");
		});
	}

	@Test
	void runsWithEverNewNamesShareOneSetOfMetersPastALimit() {
		this.app.run((context) -> {
			IntStream.range(0, 205).forEach((day) -> three("orders-" + day + ".jsonl").execute());
			three("orders-0.jsonl").execute();

			assertThat(context.getBean(MeterRegistry.class).get("sluice.lag").gauges()).hasSize(201);
			assertThat(written(context, "orders-0.jsonl")).isEqualTo(6);
			assertThat(written(context, "other")).isEqualTo(15);
		});
	}

	@Test
	void filesAreReadAndWrittenWithTheMapperThatBootConfigures(@TempDir Path folder) throws IOException {
		String line = "{\"sale_id\":1,\"day\":\"2026-03-04\"}\n";
		Path in = Files.writeString(folder.resolve("in.jsonl"), line);
		Path out = folder.resolve("out.jsonl");
		MemoryDestination<Apps.Sale> rows = new MemoryDestination<>();
		this.app.withConfiguration(AutoConfigurations.of(JacksonAutoConfiguration.class))
			.withPropertyValues("spring.jackson.property-naming-strategy=SNAKE_CASE")
			.run((context) -> JsonLinesSource.of(in, Apps.Sale.class)
				.linkTo(rows)
				.linkTo(JsonLinesDestination.of(out))
				.execute());

		assertThat(rows.rows()).containsExactly(Apps.Sale.FIRST);
		assertThat(out).hasContent(line);
	}

	@Test
	void aBeanMayRunWhileItIsCreatedAndWhileItIsDestroyed() {
		Heard heard = new Heard();
		this.app.withBean(InitializingBean.class, () -> three("first")::execute)
			.withBean(Heard.class, () -> heard)
			.run((context) -> assertThat(heard.finished).containsExactly("first"));
		this.app.withBean(DisposableBean.class, () -> three("last")::execute)
			.withBean(Heard.class, () -> heard)
			.run((context) -> assertThat(context).hasNotFailed());

		assertThat(heard.finished).containsExactly("first", "last");
	}

	@Test
	void aStreamThatABeanStartedEndsWhenStartUpFails() {
		AtomicReference<Run> stream = new AtomicReference<>();
		this.app.withBean(InitializingBean.class, () -> () -> {
			stream.set(endless().start());
			throw new IllegalStateException("Start-up fails");
		}).run((context) -> assertThat(context).hasFailed());

		assertThat(stream.get().status().state().hasEnded()).isTrue();
	}

	@Test
	void ofTwoContextsEachHasTheRunsOfItsOwnThreads() {
		this.app.run((first) -> {
			ExecutorService threadOfFirst = Executors.newSingleThreadExecutor();
			try {
				threadOfFirst.submit(() -> three("before").execute()).get();
				List<Run> streams = new ArrayList<>();
				this.app.run((second) -> {
					streams.add(threadOfFirst.submit(() -> endless().start()).get());
					streams.add(endless().start());
					assertThat(second.getBean(SluiceRuntime.class).runs()).containsExactly(streams.get(1));
				});

				assertThat(streams).extracting((run) -> run.status().state().hasEnded()).containsExactly(false, true);
				three("after").execute();
				assertThat(written(first, "after")).isEqualTo(3);
			}
			finally {
				threadOfFirst.shutdown();
			}
		});
	}

	@Test
	void aPoolThreadBelongsToASpringApplicationButNotToATestsContext() throws Exception {
		Supplier<SluiceRuntime> ofPoolThread = () -> {
			ForkJoinPool pool = new ForkJoinPool(1);
			try {
				return TestCluster.get(CompletableFuture.supplyAsync(SluiceRuntime::current, pool));
			}
			finally {
				pool.shutdown();
			}
		};
		this.app.run((context) -> assertThat(ofPoolThread.get()).isNotSameAs(context.getBean(SluiceRuntime.class)));
		try (ConfigurableApplicationContext context = SpringApplication.run(SluiceAutoConfiguration.class,
				"--spring.main.banner-mode=off")) {
			assertThat(ofPoolThread.get()).isSameAs(context.getBean(SluiceRuntime.class));
		}
	}

	@Test
	void aPausedContextKeepsItsStreamsAndGetsNoRunsOfOthersUntilItRestarts() {
		Heard heard = new Heard();
		this.app.withBean(Heard.class, () -> heard).run((context) -> {
			Run stream = endless().start();
			context.pause();
			three("paused").execute();
			context.restart();
			three("restarted").execute();

			assertThat(stream.status().state().hasEnded()).isFalse();
			assertThat(heard.finished).containsExactly("restarted");
		});
	}

	@Test
	void closingAChildContextStopsNothingOfItsParent() {
		this.app.run((context) -> {
			Run stream = endless().start();
			try (AnnotationConfigApplicationContext child = new AnnotationConfigApplicationContext()) {
				child.setParent(context);
				child.refresh();
			}

			assertThat(stream.status().state().hasEnded()).isFalse();
		});
	}

	@Test
	void whileBeansAreDestroyedOtherThreadsStartNoRun() {
		AtomicReference<Throwable> refusal = new AtomicReference<>();
		this.app.withBean(DisposableBean.class, () -> () -> {
			Thread late = new Thread(() -> refusal.set(catchThrowable(three("late")::execute)));
			late.start();
			late.join();
		}).run((context) -> assertThat(context).hasNotFailed());

		assertThat(refusal.get()).isInstanceOf(RunCancelledException.class).hasMessageContaining("is stopping");
	}

	private static Network three(String name) {
		return MemorySource.of(List.of(1, 2, 3)).linkTo(new MemoryDestination<>()).named(name);
	}

	private static Network endless() {
		return MemorySource.of(Collections.nCopies(1_000_000, 1)).filter((row) -> {
			Waits.work(1);
			return false;
		}).linkTo(new MemoryDestination<>());
	}

	private static double written(ApplicationContext context, String name) {
		return context.getBean(MeterRegistry.class)
			.get("sluice.records.written")
			.tag("name", name)
			.functionCounter()
			.count();
	}

	static class Heard implements RunListener {

		final List<String> finished = new CopyOnWriteArrayList<>();

		@Override
		public void finished(Run run, RunStatus status) {
			this.finished.add(run.name());
		}

	}

}
