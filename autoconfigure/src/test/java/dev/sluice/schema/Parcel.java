package dev.sluice.schema;

import java.math.BigDecimal;

public record Parcel(int id, String to, BigDecimal weight) {

	public static final Parcel SEVEN = new Parcel(7, "Zoë 東京", new BigDecimal("1.25"));

	public static final Parcel TOO_HEAVY = new Parcel(8, "a-private-name", new BigDecimal("4711"));

	public static final String SCHEMA = """
			{ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Shipment", "type": "object",
			  "properties": { "id": { "type": "integer" }, "weight": { "type": "number", "maximum": 30 } },
			  "required": ["id"] }
			""";

}
