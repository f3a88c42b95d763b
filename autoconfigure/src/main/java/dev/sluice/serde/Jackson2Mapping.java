package dev.sluice.serde;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import dev.sluice.serde.internal.MapperView;

/**
 * Typed rows through a Jackson 2 mapper, with its modules and settings.
 */
final class Jackson2Mapping extends JsonMapping {

	private final ObjectMapper mapper;

	Jackson2Mapping(ObjectMapper mapper, MappingOptions options) {
		super(options);
		this.mapper = mapper;
	}

	@Override
	JsonMapping with(MappingOptions options) {
		return new Jackson2Mapping(this.mapper, options);
	}

	@Override
	MapperView view() {
		ObjectReader reader = reader();
		ObjectWriter writer = this.mapper.writer().without(SerializationFeature.INDENT_OUTPUT);
		return new Jackson2View(this.mapper, new Jackson2Settings(this.mapper, reader, writer),
				(type) -> new Jackson2Codec<>(this.mapper, reader, writer, this.mapper.constructType(type)));
	}

	private ObjectReader reader() {
		// ObjectMapper.copy() would be shorter, but it fails for most subclasses.
		DefaultDeserializationContext context = (DefaultDeserializationContext) this.mapper.getDeserializationContext();
		ObjectReader reader = new ObjectMapper(this.mapper.getFactory(), null,
				context.copy().with(Jackson2ValueChecks.addTo(context.getFactory(), this.options.truncatesFractions())))
			.setConfig(this.mapper.getDeserializationConfig())
			.setInjectableValues(this.mapper.getInjectableValues())
			.reader()
			.with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
			.without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
		return this.options.adjustsTimeZones() ? reader
				: reader.without(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE);
	}

	@Override
	public JsonShape shapeOf(Class<?> type) {
		return Jackson2Shapes.of(this.mapper, type);
	}

}
