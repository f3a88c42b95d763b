package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Gives a text's lines with their endings, and takes back those that were read too far.
 */
final class CsvLines {

	private final String name;

	private final Charset charset;

	private final java.io.Reader reader;

	private final Deque<String> givenBack = new ArrayDeque<>();

	private final char[] buffer = new char[1 << 13];

	private int position;

	private int length;

	private long next = 1;

	CsvLines(String name, InputStream input, Charset charset) {
		this.name = name;
		this.charset = charset;
		this.reader = new InputStreamReader(input, charset.newDecoder());
	}

	/** Gives the number of the line that comes next. */
	long nextNumber() {
		return this.next;
	}

	Origin originOf(long line) {
		return Origin.ofLine(this.name, line);
	}

	/** Gives the next line, which always has an ending, or {@code null} at the end. */
	@Nullable String next() throws IOException {
		String line = this.givenBack.isEmpty() ? readLine() : this.givenBack.remove();
		if (line == null) {
			return null;
		}
		this.next++;
		// Files that were joined have a byte order mark at the start of each part.
		return (line.charAt(0) == '\uFEFF') ? line.substring(1) : line;
	}

	void giveBack(List<String> lines) {
		for (int i = lines.size() - 1; i >= 0; i--) {
			this.givenBack.addFirst(lines.get(i));
		}
		this.next -= lines.size();
	}

	private @Nullable String readLine() throws IOException {
		StringBuilder start = null;
		while (this.position < this.length || fill()) {
			int from = this.position;
			int to = from;
			while (to < this.length && this.buffer[to] != '\n' && this.buffer[to] != '\r') {
				to++;
			}
			boolean whole = to < this.length;
			this.position = whole ? to + 1 : to;
			if (whole && start == null && this.buffer[to] == '\n') {
				return new String(this.buffer, from, this.position - from);
			}
			start = ((start != null) ? start : new StringBuilder()).append(this.buffer, from, this.position - from);
			if (whole) {
				if (this.buffer[to] == '\r' && (this.position < this.length || fill())
						&& this.buffer[this.position] == '\n') {
					start.append(this.buffer[this.position++]);
				}
				return start.toString();
			}
			if (start.length() > CsvSplitter.MAX_RECORD) {
				throw CsvSplitter.tooLong(originOf(this.next));
			}
		}
		return (start != null) ? start.append('\n').toString() : null;
	}

	private boolean fill() throws IOException {
		try {
			this.position = 0;
			this.length = Math.max(0, this.reader.read(this.buffer));
			return this.length > 0;
		}
		catch (CharacterCodingException ex) {
			throw wrongCharset();
		}
	}

	SluiceException wrongCharset() {
		return new SluiceException("File " + this.name + " is not " + this.charset + " text, at or soon after line "
				+ this.next + ". Save it as UTF-8, or set the charset option: Excel uses windows-1252 for CSV in "
				+ "western languages, and UTF-16 for Unicode text.");
	}

}
