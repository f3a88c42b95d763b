package dev.sluice.benchmarks.peers;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.SlowService;
import io.confluent.parallelconsumer.PCRetriableException;
import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelConsumerOptions.ParallelConsumerOptionsBuilder;
import io.confluent.parallelconsumer.ParallelEoSStreamProcessor;
import io.confluent.parallelconsumer.PollContext;
import io.confluent.parallelconsumer.reactor.ReactorProcessor;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Confluent's parallel-consumer, with order kept per key. Its client is too old for the
 * new group protocol, and the old one waits three seconds to join. That says nothing
 * about a slow step, so its clock runs only from its first call to its last: neither the
 * join nor the last commit is counted, as they are for Sluice.
 *
 * @param tuning how it is set up
 * @param inFlight the most calls at once
 * @param failing whether some calls fail once
 */
public record ParallelConsumer(Tuning tuning, int inFlight, boolean failing) {

	public ParallelConsumer(Tuning tuning, int inFlight) {
		this(tuning, inFlight, false);
	}

	public Task blocking() {
		return (trial) -> {
			try (SlowService service = service(trial)) {
				AtomicBoolean begun = new AtomicBoolean();
				ParallelEoSStreamProcessor<String, Order> processor = new ParallelEoSStreamProcessor<>(
						options(trial.job()));
				processor.subscribe(List.of(trial.job().input()));
				processor.poll((context) -> service.call(take(context, trial, begun)));
				service.awaitLastCall();
				trial.stopClock();
				processor.closeDrainFirst();
			}
		};
	}

	public Task reactive() {
		return (trial) -> {
			try (SlowService service = service(trial)) {
				AtomicBoolean begun = new AtomicBoolean();
				ReactorProcessor<String, Order> processor = new ReactorProcessor<>(options(trial.job()),
						Schedulers::immediate);
				processor.subscribe(List.of(trial.job().input()));
				processor.react((context) -> Mono.fromFuture(service.callAsync(take(context, trial, begun))));
				service.awaitLastCall();
				trial.stopClock();
				// Closing does not wait for the results of calls that have just ended.
				trial.awaitLastCommit();
				processor.closeDrainFirst();
			}
		};
	}

	// It logs any other exception as an error.
	private SlowService service(Trial trial) {
		return new SlowService(trial, this.failing ? PCRetriableException::new : null);
	}

	private static Order take(PollContext<String, Order> context, Trial trial, AtomicBoolean begun) {
		if (!begun.get() && !begun.getAndSet(true)) {
			trial.startClock();
		}
		return context.value();
	}

	private ParallelConsumerOptions<String, Order> options(Job job) {
		Map<String, Object> settings = this.tuning.consumer(job);
		settings.remove(ConsumerConfig.GROUP_PROTOCOL_CONFIG);
		ParallelConsumerOptionsBuilder<String, Order> options = ParallelConsumerOptions.<String, Order>builder()
			.consumer(new KafkaConsumer<>(settings, new StringDeserializer(), this.tuning.deserializer(Order.class)))
			.ordering(ParallelConsumerOptions.ProcessingOrder.KEY)
			.retryDelayProvider((record) -> SlowService.RETRY_DELAY)
			.maxConcurrency(this.inFlight);
		if (this.tuning == Tuning.TUNED) {
			options.messageBufferSize(10_000);
		}
		return options.build();
	}

}
