package dev.sluice.autoconfigure.jdbc;

import dev.sluice.jdbc.InitializeSchema;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings that database sources, database destinations and the outbox share.
 *
 * @param initializeSchema In which databases Sluice creates its own tables when they are
 * missing. With "always" the offsets table is created at start-up.
 * @param offsetsTable Name of the table that holds the offsets.
 */
@ConfigurationProperties(prefix = "sluice.jdbc", ignoreUnknownFields = false)
public record JdbcProperties(@DefaultValue("embedded") InitializeSchema initializeSchema,
		@DefaultValue("sluice_offsets") String offsetsTable) {

}
