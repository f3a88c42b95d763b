package dev.sluice.serde;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import dev.sluice.serde.internal.JsonSyntax;
import org.jspecify.annotations.Nullable;

/**
 * Names what keeps a text from being JSON. Jackson's own messages quote the text.
 *
 * @param position the byte at which the problem is, counted from 0
 * @param reason the problem, without data
 */
record SyntaxError(int position, String reason) {

	private static final String CUT_OFF = "it is cut off";

	/** Jackson reads at most this far into a word before it refuses it. */
	private static final int WINDOW = 300;

	private static final Pattern WORD = Pattern.compile(".?[^\\s,:\\]}]*", Pattern.DOTALL);

	/**
	 * Each pattern sees the text around the problem, whose own place is marked with a
	 * NUL. The first that matches gives the reason.
	 */
	private static final List<Map.Entry<Pattern, String>> CAUSES = List.of(
			cause("\\x00(t|tr|tru|f|fa|fal|fals|n|nu|nul)?\\z", CUT_OFF),
			cause("\\x00(//|/\\*|#|-- )|\\A\\s*-\\x00-", "JSON has no comments"),
			cause("\\x00[-+]?(?i:nan)\\b", "NaN is not a JSON number"),
			cause("\\x00[-+]?(?i:inf(inity)?)\\b", "Infinity is not a JSON number"),
			cause(",\\s*\\x00[\\]}]|\\x00,\\s*\\z", "it has a trailing comma"),
			cause("[,\\[:]\\s*\\x00,|:\\s*\\x00}", "a value is missing"),
			cause("\\x00```", "it has a Markdown code fence"),
			cause("\\x00'", "strings and names need double quotes, not single ones"),
			cause("\\x00[\u201C\u201D\u2018\u2019]", "it has typographic quotes in place of straight double quotes"),
			cause("\\x00\uFEFF", "it has a byte order mark that is not at its start"),
			cause("\\x00[\\p{Z}\\p{Cf}]", "it has a no-break space or another invisible character outside a string"),
			cause("\\x00(?i:true|false|null|none|nil|undefined)\\b(?!\\s*:)",
					"the only words that JSON has are true, false and null, in lower case"),
			cause("(?<![\\d.])0\\x00\\d", "a number has a leading zero"),
			cause("(?<![\\d.])0\\x00[xX]", "JSON has no hexadecimal numbers"),
			cause("\\x00\\+[\\d.]", "a number has a plus sign"),
			cause("(?<!\\d)\\x00\\.\\d|\\d\\.\\x00", "a decimal point needs digits on both sides"),
			cause("\":\\s*-?[\\d.]+,\\x00\\d", "a number has a decimal comma or a thousands separator"),
			cause("\\d\\x00[-/:.]\\d", "a date, time or other text is not in double quotes"),
			cause("[{,]\\s*\\x00[\\p{L}\\d_$]+\\s*[:=]", "a name is not in double quotes"),
			cause("(\\A|[:\\[,])\\s*\\x00\\p{L}", "it has text that is not in double quotes"));

	boolean isCutOff() {
		return this.reason.equals(CUT_OFF);
	}

	/**
	 * Finds the first problem in a text.
	 * @param input the text
	 * @param stoppedAt the byte at which the mapper gave up
	 * @return the problem, or {@code null} if the mapper has read past it: it can be told
	 * to accept comments, for example
	 */
	static @Nullable SyntaxError find(ByteBuffer input, long stoppedAt) {
		int length = input.remaining();
		byte[] bytes = new byte[length + 1 + Long.BYTES];
		input.get(0, bytes, 0, length);
		int start = (bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF) ? 3 : 0;
		SyntaxError error;
		try {
			int end = JsonSyntax.value(bytes, JsonSyntax.space(bytes, start), 0);
			int rest = JsonSyntax.space(bytes, end);
			error = (rest < length) ? new SyntaxError(rest, "more text follows the value") : null;
		}
		catch (JsonSyntax.Malformed ex) {
			error = (ex.position() >= 0) ? new SyntaxError(ex.position(), String.valueOf(ex.getMessage())) : null;
		}
		if (error == null || stoppedAt < 0) {
			return null;
		}
		int from = Math.max(start, error.position - WINDOW);
		String before = text(bytes, from, error.position);
		String after = text(bytes, error.position, Math.min(length, error.position + WINDOW));
		Matcher word = WORD.matcher(after);
		// A character has up to three bytes, and Jackson looks at one more.
		if (word.lookingAt() && stoppedAt > error.position + 3L * (word.end() + 1)) {
			return null;
		}
		return (error.isInString() && !after.isEmpty()) ? error : error.withCauseIn(before + '\0' + after);
	}

	private boolean isInString() {
		return this.reason.contains("escape") || this.reason.contains("UTF-8");
	}

	private SyntaxError withCauseIn(String marked) {
		return CAUSES.stream()
			.filter((cause) -> cause.getKey().matcher(marked).find())
			.map((cause) -> new SyntaxError(this.position, cause.getValue()))
			.findFirst()
			.orElse(this);
	}

	private static String text(byte[] bytes, int from, int to) {
		return new String(bytes, from, Math.max(0, to - from), StandardCharsets.UTF_8).replace('\0', '?');
	}

	private static Map.Entry<Pattern, String> cause(String pattern, String reason) {
		return Map.entry(Pattern.compile(pattern), reason);
	}

}
