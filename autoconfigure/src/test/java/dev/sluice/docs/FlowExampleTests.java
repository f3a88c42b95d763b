package dev.sluice.docs;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

import org.junit.jupiter.api.Test;

import dev.sluice.docs.FlowExamples.Invoice;
import dev.sluice.docs.FlowExamples.Order;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The examples of the page on sources whose outcome the page describes.
 */
class FlowExampleTests {

	private final AtomicBoolean failed = new AtomicBoolean();

	@Test
	void aStepThatRemembersRowsDropsOneThatIsRetried() {
		MemorySource<Order> orders = MemorySource.of(List.of(order(7)));
		MemoryDestination<Invoice> invoices = new MemoryDestination<>();
		Set<Long> seen = new HashSet<>();
		Network wrong = orders.filter((order) -> seen.add(order.id()))
			.map(this::invoice)
			.linkTo(invoices)
			.onError(ErrorPolicy.fail().retry(3, Duration.ofMillis(10)));

		RunResult result = wrong.execute();

		assertThat(result.filtered()).isOne();
		assertThat(invoices.rows()).isEmpty();
	}

	@Test
	void aMemoryDestinationWithTombstonesShowsDeletes() {
		Message<Order> placed = Message.of(order(7)).withKey("7");
		Message<Order> deleted = Message.tombstone("7");
		MemoryDestination<Order> topic = MemoryDestination.withTombstones();

		MemorySource.ofMessages(List.of(placed, deleted)).linkTo(topic).execute();

		assertThat(topic.messages()).extracting(Message::isTombstone).containsExactly(false, true);
		assertThat(topic.rows()).containsExactly(order(7));
	}

	private Invoice invoice(Order order) {
		if (!this.failed.getAndSet(true)) {
			throw new IllegalStateException("The first call fails");
		}
		return Invoice.of(order);
	}

	private static Order order(long id) {
		return new Order(id, "c-1", BigDecimal.TEN, true);
	}

}
