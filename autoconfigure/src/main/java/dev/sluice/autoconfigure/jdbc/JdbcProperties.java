package dev.sluice.autoconfigure.jdbc;

import dev.sluice.jdbc.InitializeSchema;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings of database destinations.
 *
 * @param initializeSchema Where to create the offsets table when it is missing. With
 * "always" that is done at start-up.
 * @param offsetsTable Name of the table that holds the offsets.
 */
@ConfigurationProperties(prefix = "sluice.jdbc", ignoreUnknownFields = false)
public record JdbcProperties(@DefaultValue("embedded") InitializeSchema initializeSchema,
		@DefaultValue("sluice_offsets") String offsetsTable) {

}
