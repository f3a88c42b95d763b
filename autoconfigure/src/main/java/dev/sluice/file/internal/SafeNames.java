package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;

/**
 * Makes one segment of a path out of any text.
 */
final class SafeNames {

	static final int MAX_LENGTH = 200;

	private SafeNames() {
	}

	/**
	 * Percent-encodes all but ASCII letters, digits, dashes, underscores and the dots
	 * between them.
	 */
	static String encode(String text) {
		byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
		StringBuilder name = new StringBuilder(bytes.length);
		for (int i = 0; i < bytes.length; i++) {
			byte next = bytes[i];
			if ((next > 0 && Character.isLetterOrDigit(next)) || next == '-' || next == '_'
					|| (next == '.' && i > 0 && i < bytes.length - 1)) {
				name.append((char) next);
			}
			else {
				name.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
			}
		}
		return name.toString();
	}

	static String ofGroup(String group) {
		String name = encode(group);
		return (name.length() <= MAX_LENGTH) ? name
				: name.substring(0, MAX_LENGTH) + UUID.nameUUIDFromBytes(group.getBytes(StandardCharsets.UTF_8));
	}

}
