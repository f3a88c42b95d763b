package dev.sluice.docs;

import dev.sluice.batch.DestinationItemWriter;
import dev.sluice.batch.SourceItemReader;
import dev.sluice.flow.OutageException;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ParseException;
import org.springframework.context.annotation.Bean;

class SpringBatchExamples {

	@Bean
	Step billing(JobRepository jobs, KafkaSource<Order> orders, KafkaDestination<Invoice> invoices) {
		return new StepBuilder("billing", jobs).<Order, Invoice>chunk(1000)
			.reader(new SourceItemReader<>(orders))
			.processor(Invoice::of)
			.writer(new DestinationItemWriter<>(invoices))
			.faultTolerant()
			.skip(ParseException.class)
			.skipLimit(10)
			.retry(OutageException.class)
			.retryLimit(3)
			.build();
	}

	record Order(long id) {
	}

	record Invoice(long orderId) {

		static Invoice of(Order order) {
			return new Invoice(order.id());
		}

	}

}
