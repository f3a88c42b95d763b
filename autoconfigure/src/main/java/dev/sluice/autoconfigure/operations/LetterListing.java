package dev.sluice.autoconfigure.operations;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import dev.sluice.flow.DeadLetter;

/**
 * The report of {@code sluice.repair.dead-letters}. It counts every letter that it is
 * given, and shows the first.
 */
final class LetterListing {

	private static final int LONGEST_VALUE = 10_000;

	private final ReasonCounts reasons = new ReasonCounts();

	private final TextTable letters = new TextTable("TOPIC", "PARTITION", "OFFSET", "TIME", "KEY", "ERROR");

	private final List<String> details = new ArrayList<>();

	private final int mostShown;

	private final boolean detailed;

	LetterListing(int mostShown, boolean detailed) {
		this.mostShown = mostShown;
		this.detailed = detailed;
	}

	void add(DeadLetter letter) {
		this.reasons.add(letter);
		if (this.letters.size() == this.mostShown) {
			return;
		}
		String message = Objects.requireNonNullElse(letter.message(), letter.reason());
		String exception = letter.exception().substring(letter.exception().lastIndexOf('.') + 1);
		this.letters.add(letter.origin().topic(), letter.origin().partition(), letter.origin().offset(),
				(letter.timestamp() >= 0) ? Instant.ofEpochMilli(letter.timestamp()) : null, letter.keyText(),
				message.startsWith(letter.exception()) ? message : exception + ": " + message);
		if (this.detailed) {
			this.details.add(detailsOf(letter, message));
		}
	}

	private static String detailsOf(DeadLetter letter, String message) {
		byte[] value = letter.value();
		return "The letter of %s%nKey:   %s%nValue: %s%n%s".formatted(
				TextTable.printable(letter.origin().toString(), LONGEST_VALUE),
				TextTable.printable(Objects.requireNonNullElse(letter.keyText(), "-"), LONGEST_VALUE),
				(value != null) ? TextTable.printable(new String(value, StandardCharsets.UTF_8), LONGEST_VALUE)
						: RowSample.TOMBSTONE,
				TextTable.quoted(Objects.requireNonNullElse(letter.stackTrace(), message)));
	}

	String report(String name, int pending) {
		long chosen = this.reasons.total();
		List<String> parts = new ArrayList<>();
		parts.add("Pending dead letters of " + name + ": " + StatusFormatter.number(pending)
				+ ((chosen < pending) ? ", of which the options choose " + StatusFormatter.number(chosen) : ""));
		if (chosen > 0) {
			TextTable counts = new TextTable("LETTERS", "REASON");
			this.reasons.byReason().forEach((reason, count) -> counts.add(StatusFormatter.number(count), reason));
			parts.addAll(List.of(counts.toString(), this.letters + RowSample.notShown(chosen - this.letters.size())));
			parts.addAll(this.details);
		}
		return String.join("\n\n", parts);
	}

}
