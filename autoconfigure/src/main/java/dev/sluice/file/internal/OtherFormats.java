package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Refuses a file that is not JSON Lines at all. Read line by line, it would give a bad
 * record for each line, and some of its lines might even pass for rows.
 */
final class OtherFormats {

	private OtherFormats() {
	}

	static void refuse(Origin origin, byte[] line, boolean first) {
		String start = new String(line, 0, Math.min(line.length, 64), StandardCharsets.ISO_8859_1);
		if (start.startsWith("\u00FF\u00FE") || start.startsWith("\u00FE\u00FF")
				|| (first && start.matches("(?s)(\\{\0|\0\\{).*"))) {
			throw new SluiceException("The text at " + origin + " is UTF-16. Save the file as UTF-8.");
		}
		if (first && (start.startsWith("\u001F\u008B") || start.startsWith("PK\3\4"))) {
			throw new SluiceException("File " + origin.topic() + " is compressed with "
					+ (start.startsWith("PK") ? "zip" : "gzip") + ". Unpack it first.");
		}
		if (first && start.matches("\\s*(\\[|\\{|\\[\\s*\\{)\\s*") && line.length < 64) {
			throw new SluiceException("File " + origin.topic() + " holds "
					+ (start.contains("[") ? "a JSON array" : "indented JSON")
					+ " that spans several lines. JSON Lines has one whole value on each line; jq -c converts it.");
		}
	}

}
