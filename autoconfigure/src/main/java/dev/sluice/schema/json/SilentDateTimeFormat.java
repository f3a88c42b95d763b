package dev.sluice.schema.json;

import com.ethlo.time.ITU;
import com.ethlo.time.LeapSecondException;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.DialectRegistry;
import com.networknt.schema.format.Format;

/**
 * Checks {@code "format": "date-time"} with the same parser as the validator's own check,
 * which writes each invalid value to the debug log.
 */
final class SilentDateTimeFormat implements Format {

	/** Returns the validator's dialects, with this check in place of its own. */
	static DialectRegistry dialects() {
		DialectRegistry standard = new DefaultDialectRegistry();
		return (id, schemas) -> Dialect.builder(standard.getDialect(id, schemas))
			.format(new SilentDateTimeFormat())
			.build();
	}

	@Override
	public String getName() {
		return "date-time";
	}

	@Override
	public String getMessageKey() {
		return "format.date-time";
	}

	@Override
	public boolean matches(ExecutionContext context, String value) {
		try {
			return ITU.parseDateTime(value) != null;
		}
		catch (LeapSecondException ex) {
			return ex.isVerifiedValidLeapYearMonth();
		}
		catch (RuntimeException ex) {
			return false;
		}
	}

}
