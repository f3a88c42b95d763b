package dev.sluice.jdbc;

import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.jdbc.PostgresDriver.ServerError;

/**
 * A failed attempt to write rows or to commit them. It holds no data.
 *
 * @param kind what the exception suggests, and what evidence is needed to blame a record
 * @param writer the writer that was at work
 * @param reason a description of the error
 * @param cause the user's own exception, or a redacted copy of a library's
 * @param fingerprint a hash of the original message, which tells errors of one kind apart
 * @param rowLevel whether a trigger, a function or a policy raised the error for a row
 * @param stillRunning whether the server may still be executing the statement
 */
record WriteFailure(Kind kind, RowWriter<?, ?> writer, String reason, Throwable cause, int fingerprint,
		boolean rowLevel, boolean stillRunning) {

	// Cardinality, data, integrity, view checks, a limit, and errors that triggers raise.
	private static final List<String> ROW_STATES = List.of("21", "22", "23", "44", "45", "54", "P0");

	/**
	 * Classifies an exception.
	 * @param driverCrashed whether the driver threw an unchecked exception
	 */
	static WriteFailure of(Throwable thrown, RowWriter<?, ?> writer, boolean driverCrashed, WriteContext context) {
		SQLException sql = SqlErrors.sqlCause(thrown);
		Throwable cause = thrown;
		if (driverCrashed || SqlErrors.involvesDatabase(thrown)) {
			cause = RedactedException.of(thrown, writer.sql());
			if (thrown instanceof InvalidRowException) {
				cause = new InvalidRowException(thrown.getMessage(), cause.getCause());
			}
		}
		String reason = driverCrashed ? "the JDBC driver threw " + thrown.getClass().getName()
				: SqlErrors.describe(thrown, writer.sql());
		ServerError server = (sql != null) ? PostgresDriver.serverError(sql) : null;
		return new WriteFailure(driverCrashed ? Kind.DRIVER_CRASH : classify(thrown, sql, context), writer, reason,
				cause, String.valueOf(((sql != null) ? sql : thrown).getMessage()).hashCode(),
				server != null && (server.nested() || server.rowSecurity()),
				sql != null && Failures.causes(sql).stream().anyMatch(SocketTimeoutException.class::isInstance));
	}

	private static Kind classify(Throwable thrown, @Nullable SQLException sql, WriteContext context) {
		Blame declared = (thrown instanceof OutageException) ? Blame.OUTAGE : context.declaredBlame(thrown);
		if (declared != null) {
			return switch (declared) {
				case RECORD -> Kind.REFUSAL;
				case OUTAGE -> Kind.DECLARED_OUTAGE;
				case RUN -> Kind.FATAL;
			};
		}
		if (thrown instanceof InvalidRowException) {
			return Kind.REFUSAL;
		}
		if (sql != null) {
			if (ROW_STATES.stream().anyMatch(MySqlErrors.stateOf(sql)::startsWith)) {
				return Kind.REFUSAL;
			}
			return SqlErrors.isOutage(thrown) ? Kind.OUTAGE : Kind.UNCLEAR;
		}
		return switch (context.blame(thrown)) {
			case RECORD -> Kind.REFUSAL;
			case OUTAGE -> Kind.OUTAGE;
			case RUN -> (thrown instanceof Error || thrown instanceof SluiceException) ? Kind.FATAL : Kind.UNCLEAR;
		};
	}

	/**
	 * Returns the exception that has the transaction run again without bad records.
	 * @param evidence why the records, and not the database, are at fault
	 */
	static RetryTransactionException retryWithout(Map<Origin, WriteFailure> records, String evidence) {
		Map<Origin, Throwable> refusals = new LinkedHashMap<>();
		records.forEach((origin, failure) -> refusals.put(origin, failure.asRefusal()));
		return new RetryTransactionException("The database refused " + records.size() + " record(s), and " + evidence
				+ ". The transaction must be written again without them.", refusals);
	}

	/** Returns this failure as an outage, which a stream waits out. */
	WriteFailure asOutage() {
		return new WriteFailure(Kind.OUTAGE, this.writer, this.reason, this.cause, this.fingerprint, this.rowLevel,
				this.stillRunning);
	}

	/** Returns this failure with the columns of which one holds the refused value. */
	WriteFailure inColumns(List<String> columns) {
		return columns.isEmpty() ? this
				: new WriteFailure(this.kind, this.writer, this.reason + " in " + RefusedPart.ofColumns(columns),
						this.cause, this.fingerprint, this.rowLevel, this.stillRunning);
	}

	/** Whether the whole transaction was rolled back, and not only the failed rows. */
	boolean endsTransaction() {
		return this.kind != Kind.REFUSAL && this.kind != Kind.UNCLEAR;
	}

	/** Returns the exception that a bad record is reported with. */
	Throwable asRefusal() {
		boolean usersOwn = !(this.cause instanceof RedactedException || this.cause instanceof SQLException);
		String message = (usersOwn ? "The writer failed on the row: " : "The database refused the row: ") + this.reason;
		if (this.kind == Kind.REFUSAL) {
			return usersOwn ? this.cause : new RowRefusedException(message, this.cause);
		}
		// As a cause, the error would again suggest an outage or a mistake in the SQL.
		RowRefusedException refusal = new RowRefusedException(message);
		refusal.addSuppressed(this.cause);
		return refusal;
	}

	/** Returns the exception that ends the session when no record is to blame. */
	SluiceException asSessionFailure(String action) {
		return (this.kind == Kind.FATAL && this.cause instanceof SluiceException own) ? own : SqlErrors.failure(action,
				this.reason, this.cause, this.kind == Kind.OUTAGE || this.kind == Kind.DECLARED_OUTAGE);
	}

	enum Kind {

		/** The error is about the data. A record that causes it on its own is bad. */
		REFUSAL,

		/**
		 * The error may be about the statement. A record is bad only if the statement
		 * works for another row.
		 */
		UNCLEAR,

		/**
		 * The error may pass. A record is bad only if it fails for the whole outage
		 * timeout while another is written.
		 */
		OUTAGE,

		/**
		 * The driver threw an unchecked exception. A record is bad if that happens again
		 * on a new connection while another is written.
		 */
		DRIVER_CRASH,

		/** The user has said that this is an outage, so no record is blamed. */
		DECLARED_OUTAGE,

		/** The run cannot go on. */
		FATAL

	}

}
