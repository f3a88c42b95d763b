package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;

/**
 * Selects the dead letters that a replay reads: those of this source, and only the first
 * for each record. A run that failed after writing a dead letter writes it again.
 */
final class ReplayFilter implements Predicate<Message<byte[]>> {

	private static final int MOST_REMEMBERED = 200_000;

	private final DeadLetterTopics topics;

	private final Map<Identity, Origin> firstLetters = new HashMap<>();

	ReplayFilter(DeadLetterTopics topics) {
		this.topics = topics;
	}

	@Override
	public boolean test(Message<byte[]> letter) {
		String group = letter.header(DeadLetterHeaders.GROUP);
		String topic = letter.header(DeadLetterHeaders.TOPIC);
		if ((group != null && !group.equals(this.topics.groupId()))
				|| (topic != null && !this.topics.topics().contains(topic))) {
			return false;
		}
		Message<byte[]> record = DeadLetterHeaders.restore(letter);
		Identity identity = new Identity(record.origin(), record.timestamp());
		if (this.firstLetters.size() < MOST_REMEMBERED) {
			this.firstLetters.putIfAbsent(identity, letter.origin());
		}
		// After a rebalance the first letter itself may come again.
		return this.firstLetters.getOrDefault(identity, letter.origin()).equals(letter.origin());
	}

	/**
	 * The timestamp distinguishes records with one offset in a topic that was recreated.
	 */
	private record Identity(Origin origin, long timestamp) {

	}

}
