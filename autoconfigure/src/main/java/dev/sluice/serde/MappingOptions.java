package dev.sluice.serde;

/**
 * The choices that a {@link JsonMapping} adds to its mapper's own.
 *
 * @param directCodec whether the direct codec may stand in for the mapper
 * @param truncatesFractions whether {@code ACCEPT_FLOAT_AS_INT} is left as the mapper has
 * it
 * @param adjustsTimeZones whether {@code ADJUST_DATES_TO_CONTEXT_TIME_ZONE} is left as
 * the mapper has it
 */
record MappingOptions(boolean directCodec, boolean truncatesFractions, boolean adjustsTimeZones) {

	static final MappingOptions DEFAULTS = new MappingOptions(true, false, false);

}
