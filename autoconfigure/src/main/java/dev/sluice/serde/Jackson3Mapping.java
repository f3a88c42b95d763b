package dev.sluice.serde;

import dev.sluice.serde.internal.MapperView;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Typed rows through an application's Jackson 3 mapper, with its modules and settings.
 */
public final class Jackson3Mapping extends JsonMapping {

	private final JsonMapper mapper;

	public Jackson3Mapping(JsonMapper mapper) {
		this(mapper, MappingOptions.DEFAULTS);
	}

	private Jackson3Mapping(JsonMapper mapper, MappingOptions options) {
		super(options);
		this.mapper = mapper;
	}

	@Override
	JsonMapping with(MappingOptions options) {
		return new Jackson3Mapping(this.mapper, options);
	}

	@Override
	MapperView view() {
		ObjectReader reader = reader();
		ObjectWriter writer = this.mapper.writer().without(SerializationFeature.INDENT_OUTPUT);
		return new Jackson3View(this.mapper, Jackson3Settings.of(this.mapper, reader, writer),
				(type) -> new Jackson3Codec<>(this.mapper, reader, writer, this.mapper.constructType(type)));
	}

	private ObjectReader reader() {
		JsonMapper.Builder copy = this.mapper.rebuild();
		ObjectReader reader = copy
			.deserializerFactory(
					Jackson3ValueChecks.addTo(copy.deserializerFactory(), this.options.truncatesFractions()))
			.build()
			.reader()
			.with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
			.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
		DateTimeFeature adjust = DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE;
		return (this.options.adjustsTimeZones() || reader.getConfig().getDatatypeFeatures().isExplicitlySet(adjust))
				? reader : reader.without(adjust);
	}

	@Override
	public JsonShape shapeOf(Class<?> type) {
		return Jackson3Shapes.of(this.mapper, type);
	}

}
