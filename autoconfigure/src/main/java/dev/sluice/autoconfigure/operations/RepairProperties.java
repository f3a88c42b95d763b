package dev.sluice.autoconfigure.operations;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * A command that the application runs in place of its real work. All values are text,
 * because Boot would take an empty number for one that was not given, and a replay would
 * then choose every letter.
 *
 * @param deadLetters Name of the stream or network whose pending dead letters to list.
 * @param replay Name of the stream or network whose dead letters to replay.
 * @param dryRun Name of the stream or network to run without writing or committing.
 * @param backfill Name of the stream or network to run on the records of a period.
 * @param rewind Name of the stream or network whose position to move.
 * @param topic Chooses the letters of records from this topic.
 * @param partition Chooses the letters of these partitions, such as 0,2.
 * @param offset Chooses the letters of these offsets, such as 7,20-29.
 * @param key Chooses the letters with this key.
 * @param reason Chooses the letters whose reason, exception or message contains this
 * text.
 * @param from Earliest time of the records, such as 2026-03-04T10:00:00Z.
 * @param until First time after that of the records.
 * @param to Time to rewind to.
 * @param limit Most letters or records to take.
 * @param details Whether a listing shows each letter's value and stack trace.
 */
@ConfigurationProperties(RepairRequest.PREFIX)
public record RepairProperties(@Nullable String deadLetters, @Nullable String replay, @Nullable String dryRun,
		@Nullable String backfill, @Nullable String rewind, @Nullable String topic, @Nullable String partition,
		@Nullable String offset, @Nullable String key, @Nullable String reason, @Nullable String from,
		@Nullable String until, @Nullable String to, @Nullable String limit, @Nullable String details) {
}
