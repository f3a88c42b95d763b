package dev.sluice.flow.internal;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.Writer;

/**
 * Works out what a crash of a run can cause, and what keeps it from a stronger guarantee.
 *
 * @param delivery the guarantee that the run gives
 * @param obstacle what stands in the way of the next stronger one
 */
record DeliveryCheck(Delivery delivery, String obstacle) {

	/**
	 * Checks a session.
	 * @param writers the writers of rows, by the names of their destinations
	 * @param holder the transaction that holds the positions
	 */
	static DeliveryCheck of(Plan plan, Reader<?, ?> reader, Map<String, Writer<Object>> writers,
			@Nullable Transaction holder, boolean transactional) {
		List<String> plain = namesOf(writers, (writer) -> writer.transaction() == null);
		if (!plain.isEmpty() || !transactional) {
			return new DeliveryCheck(Delivery.AT_LEAST_ONCE,
					plain.isEmpty() ? "it has no destination that writes in transactions" : String.join(" and ", plain)
							+ " must write in transactions, as a topic does with transactional(true)");
		}
		if (reader.groupId() == null) {
			return new DeliveryCheck(Delivery.ATOMIC_WRITES,
					"source " + plan.source().name() + " keeps no position, so each run reads it from the start");
		}
		List<String> apart = namesOf(writers, (writer) -> !Objects.equals(writer.transaction(), holder));
		if (holder == null) {
			return new DeliveryCheck(Delivery.ATOMIC_WRITES, String.join(" and ", apart)
					+ " cannot commit the source's position with the rows; a topic can only if it is on the source's cluster");
		}
		return apart.isEmpty() ? new DeliveryCheck(Delivery.EXACTLY_ONCE, "") : new DeliveryCheck(
				Delivery.ATOMIC_WRITES,
				String.join(" and ", apart) + " is not in the one transaction that holds the source's position");
	}

	private static List<String> namesOf(Map<String, Writer<Object>> writers, Predicate<Writer<Object>> which) {
		return writers.entrySet()
			.stream()
			.filter((entry) -> which.test(entry.getValue()))
			.map(Map.Entry::getKey)
			.toList();
	}

	void enforce(Plan plan) {
		if (this.delivery.compareTo(plan.required()) < 0) {
			throw new SluiceException("Network " + plan.name() + " requires " + plan.required() + ", but can only give "
					+ this.delivery + ": " + this.obstacle + ". Nothing was read.");
		}
	}

}
