package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * Finds a CSV file's separator and header, below a title or Excel's {@code sep=} line.
 *
 * @param separator what separates the cells
 * @param names the columns' names, as they are written
 */
record CsvHeader(char separator, List<String> names) {

	private static final String SEPARATORS = ",;\t|";

	private static final int SAMPLE_LINES = 40;

	private static final int SAMPLE_LENGTH = 1 << 16;

	private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\p{Punct}\t&&[^\"]])\"?[,;\\s]*");

	private static final Pattern NUMBER_OR_DATE = Pattern.compile("\\s*[-+]?\\d[-\\d.,/: ]*");

	/**
	 * Reads up to the first row.
	 * @return {@code null} for a file that has nothing in it
	 */
	static @Nullable CsvHeader read(CsvLines lines, CsvSettings settings, RowClass rowClass) throws IOException {
		long skipped = Objects.requireNonNullElse(settings.skipLines(), 0);
		while (lines.nextNumber() <= skipped) {
			if (lines.next() == null) {
				return null;
			}
		}
		List<String> sample = sample(lines);
		if (sample.isEmpty()) {
			return null;
		}
		String separators = (settings.separator() != null) ? settings.separator().toString() : SEPARATORS;
		Matcher declared = SEPARATOR_LINE.matcher(sample.get(0));
		if (declared.matches()) {
			separators = (settings.separator() != null) ? separators : declared.group(1);
			sample.remove(0);
		}
		CsvHeader header = choose(lines, sample, separators, settings, rowClass);
		while (header == null && !sample.isEmpty()) {
			sample = sample(lines);
			header = choose(lines, sample, separators, settings, rowClass);
		}
		return header;
	}

	private static List<String> sample(CsvLines lines) throws IOException {
		List<String> sample = new ArrayList<>();
		int length = 0;
		while (sample.size() < SAMPLE_LINES && length < SAMPLE_LENGTH) {
			String line = lines.next();
			if (line == null) {
				break;
			}
			if (sample.isEmpty() && line.indexOf('\0') >= 0) {
				throw lines.wrongCharset();
			}
			if (!sample.isEmpty() || !line.isBlank()) {
				sample.add(line);
				length += line.length();
			}
		}
		return sample;
	}

	/** Gives {@code null} if the sample has only empty rows. */
	private static @Nullable CsvHeader choose(CsvLines lines, List<String> sample, String separators,
			CsvSettings settings, RowClass rowClass) throws IOException {
		List<Candidate> candidates = new ArrayList<>();
		for (int i = 0; i < separators.length(); i++) {
			char separator = separators.charAt(i);
			List<CsvRecord> records = split(sample, separator);
			if (records.isEmpty()) {
				return null;
			}
			candidates.add(candidate(records, separator, settings, rowClass));
		}
		Candidate best = Collections.max(candidates,
				Comparator.comparingLong(Candidate::known)
					.thenComparingLong(Candidate::agreeing)
					.thenComparingInt(Candidate::width));
		if (!settings.columns().isEmpty()) {
			lines.giveBack(sample);
			return new CsvHeader(best.separator(), settings.columns());
		}
		lines.giveBack(sample.subList((int) best.header().line() - 1, sample.size()));
		CsvRecord header = Objects.requireNonNull(new CsvSplitter(lines, best.separator()).next());
		String start = "The header at " + lines.originOf(header.line()) + " ";
		if (header.problem() != null) {
			throw new SluiceException(start + "cannot be read: " + header.problem() + ".");
		}
		if (settings.skipLines() == null && best.known() == 0 && looksLikeARow(header.values())) {
			throw new SluiceException(start + "has a number or a date for a name, as a row has. If the file has no "
					+ "header, set the columns option. Otherwise set skipLines to the number of lines above it.");
		}
		return new CsvHeader(best.separator(), header.values());
	}

	private static boolean looksLikeARow(List<String> cells) {
		return cells.stream().anyMatch((cell) -> NUMBER_OR_DATE.matcher(cell).matches());
	}

	private static List<CsvRecord> split(List<String> sample, char separator) throws IOException {
		CsvLines lines = new CsvLines("sample", InputStream.nullInputStream(), StandardCharsets.UTF_8);
		lines.giveBack(sample);
		long first = lines.nextNumber();
		CsvSplitter splitter = new CsvSplitter(lines, separator);
		List<CsvRecord> records = new ArrayList<>();
		for (CsvRecord record = splitter.next(); record != null; record = splitter.next()) {
			if (!record.isBlank()) {
				records.add(new CsvRecord.Parsed(record.line() - first + 1, "", record.values(), record.problem()));
			}
		}
		return records;
	}

	private static Candidate candidate(List<CsvRecord> records, char separator, CsvSettings settings,
			RowClass rowClass) {
		boolean searches = settings.skipLines() == null && settings.columns().isEmpty();
		CsvRecord header = records.get(0);
		long known = known(header, rowClass);
		// The header is the line that names the most properties. The search ends at the
		// first line that names half of them.
		for (int i = 1; searches && i < records.size() && 2 * known <= rowClass.properties().size() - 1; i++) {
			long more = known(records.get(i), rowClass);
			if (more > known) {
				known = more;
				header = records.get(i);
			}
		}
		if (searches && known == 0) {
			header = belowTitle(records);
		}
		int width = header.values().size();
		long agreeing = (width > 1) ? records.stream().filter((record) -> record.values().size() == width).count() : 0;
		return new Candidate(separator, header, known, agreeing, width);
	}

	private static long known(CsvRecord record, RowClass rowClass) {
		return rowClass.isTyped() ? record.values().stream().filter(rowClass::declares).count() : 0;
	}

	/** Passes over what stands above a table of several columns. */
	private static CsvRecord belowTitle(List<CsvRecord> records) {
		int first = 0;
		for (int i = 1; i < records.size(); i++) {
			CsvRecord header = records.get(i);
			boolean apart = header.line() > records.get(i - 1).line() + 1;
			long alike = records.stream()
				.skip(i)
				.filter((row) -> row.values().size() == header.values().size())
				.count();
			if (filled(header) > 1 && 2 * alike > records.size() - i && !looksLikeARow(header.values())
					&& records.subList(first, i).stream().allMatch((above) -> isTitle(above, header, apart))) {
				first = i;
			}
		}
		return records.get(first);
	}

	/**
	 * Says whether a record is a line of one cell, a comment, a row that groups the
	 * columns, or a narrower line that an empty one sets apart.
	 */
	private static boolean isTitle(CsvRecord above, CsvRecord header, boolean apart) {
		long fewer = filled(header) - filled(above);
		if (above.problem() != null || fewer <= 0) {
			return false;
		}
		String start = above.values().get(0);
		return apart || start.startsWith("#") || (filled(above) == 1 && !start.isBlank())
				|| (fewer > 1 && above.values().size() == header.values().size());
	}

	private static long filled(CsvRecord record) {
		return record.values().stream().filter((value) -> !value.isBlank()).count();
	}

	/**
	 * The header that one separator gives.
	 *
	 * @param known how many of its cells name a property
	 * @param agreeing how many of the first records are as wide
	 */
	private record Candidate(char separator, CsvRecord header, long known, long agreeing, int width) {
	}

}
