package dev.sluice.json;

import java.util.Locale;

/**
 * What becomes of a record that has no element to split, or no row in a lookup table.
 */
enum WhenAbsent {

	KEEP, DROP, FAIL;

	static WhenAbsent of(Options options, String name, WhenAbsent fallback) {
		return options.has(name)
				? options.parse(name, "keep, drop or fail", (text) -> valueOf(text.toUpperCase(Locale.ROOT)))
				: fallback;
	}

	void apply(JsonRecord record, String problem) {
		if (this == FAIL) {
			throw new JsonRecordException(problem);
		}
		if (this == DROP) {
			record.drop();
		}
	}

}
