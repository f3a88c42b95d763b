package dev.sluice.kafka.internal;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;

/**
 * Pending dead letters as a list. It holds its first pages, and fetches any other when it
 * is asked for.
 */
final class LetterList extends AbstractList<DeadLetter> {

	private static final long PAGE_BYTES = 8 << 20;

	private static final long HELD_BYTES = 2 * PAGE_BYTES;

	/** What a letter's objects take beside its bytes. */
	private static final int OVERHEAD = 300;

	private final PendingLetters pending;

	private final Consumer<Consumer<TopicScan>> withNewScan;

	private final NavigableMap<Integer, Page> pagesByFirstIndex = new TreeMap<>();

	private @Nullable Page fetched;

	private int size;

	private long bytes;

	/**
	 * Reads through the letters once.
	 * @param withNewScan connects again, for as long as its argument takes
	 */
	LetterList(PendingLetters pending, TopicScan scan, int limit, Consumer<Consumer<TopicScan>> withNewScan) {
		this.pending = pending;
		this.withNewScan = withNewScan;
		for (TopicPartition partition : pending.partitions()) {
			if (this.size < limit) {
				pending.read(scan, partition, pending.startOf(partition), pending.endOf(partition), (letter) -> {
					append(partition, letter);
					return this.size < limit;
				});
			}
		}
	}

	private void append(TopicPartition partition, Message<byte[]> letter) {
		Page page = this.pagesByFirstIndex.isEmpty() ? null : this.pagesByFirstIndex.lastEntry().getValue();
		if (page == null || page.bytes >= PAGE_BYTES || !page.partition.equals(partition)) {
			page = new Page(partition, letter.origin().offset(), this.bytes < HELD_BYTES);
			this.pagesByFirstIndex.put(this.size, page);
		}
		if (page.held) {
			page.letters.add(DeadLetterHeaders.read(letter));
		}
		long letterBytes = OVERHEAD + HeaderLists.sizeOf(letter);
		page.until = letter.origin().offset() + 1;
		page.bytes += letterBytes;
		page.count++;
		this.bytes += letterBytes;
		this.size++;
	}

	@Override
	public int size() {
		return this.size;
	}

	@Override
	public synchronized DeadLetter get(int index) {
		Objects.checkIndex(index, this.size);
		Map.Entry<Integer, Page> entry = Objects.requireNonNull(this.pagesByFirstIndex.floorEntry(index));
		Page page = entry.getValue();
		if (page.letters.size() < page.count) {
			fetch(page);
		}
		return page.letters.get(index - entry.getKey());
	}

	private void fetch(Page page) {
		if (this.fetched != null) {
			this.fetched.letters = List.of();
		}
		List<DeadLetter> letters = new ArrayList<>(page.count);
		this.withNewScan.accept((scan) -> this.pending.read(scan, page.partition, page.from, page.until,
				(letter) -> letters.add(DeadLetterHeaders.read(letter))));
		if (letters.size() != page.count) {
			throw new SluiceException("Some dead letters were deleted from " + page.partition
					+ " after they were listed. List them again.");
		}
		page.letters = letters;
		this.fetched = page;
	}

	/** Letters that follow each other in one partition. */
	private static final class Page {

		final TopicPartition partition;

		final long from;

		final boolean held;

		List<DeadLetter> letters = new ArrayList<>();

		long until;

		long bytes;

		int count;

		Page(TopicPartition partition, long from, boolean held) {
			this.partition = partition;
			this.from = from;
			this.held = held;
		}

	}

}
