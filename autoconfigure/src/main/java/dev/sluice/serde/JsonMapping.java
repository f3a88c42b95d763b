package dev.sluice.serde;

import java.lang.reflect.Type;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;

import dev.sluice.internal.Jackson3Nodes;
import dev.sluice.serde.internal.DirectCodec;
import dev.sluice.serde.internal.MapperView;

/**
 * The mapper that turns typed rows into JSON and back: Sluice's default, or an
 * application's own, of Jackson 2 or (through {@link Jackson3Mapping}) Jackson 3.
 * {@link JsonNode} rows, of either Jackson, always use the default.
 * <p>
 * The mapper itself is not changed, but reading is more exact than it would be: a
 * fraction is not cut to an integer, and a time keeps its offset.
 */
public abstract class JsonMapping {

	/** How deeply the default mapper lets objects and arrays nest. */
	public static final int MAX_DEPTH = 500;

	private final Map<Type, JsonCodec<?>> codecs = new ConcurrentHashMap<>();

	final MappingOptions options;

	JsonMapping(MappingOptions options) {
		this.options = options;
	}

	/**
	 * Gives the default mapper: ISO dates, unknown properties ignored, numbers exact.
	 * @return the shared default
	 */
	public static JsonMapping standard() {
		return Standard.MAPPING;
	}

	public static JsonMapping of(ObjectMapper mapper) {
		return new Jackson2Mapping(mapper, MappingOptions.DEFAULTS);
	}

	/**
	 * Turns the direct codec off, so that Jackson reads and writes every row, also those
	 * of type {@link JsonNode}. The results are the same, and take longer.
	 * @return a mapping with the same mapper
	 */
	public final JsonMapping withoutDirectCodec() {
		return with(new MappingOptions(false, this.options.truncatesFractions(), this.options.adjustsTimeZones()));
	}

	/**
	 * Follows the mapper's {@code ACCEPT_FLOAT_AS_INT}, under which {@code 7.9} is read
	 * into an integer as {@code 7}.
	 * @return a mapping with the same mapper
	 */
	public final JsonMapping withTruncatedFractions() {
		return with(new MappingOptions(this.options.directCodec(), true, this.options.adjustsTimeZones()));
	}

	/**
	 * Follows the mapper's {@code ADJUST_DATES_TO_CONTEXT_TIME_ZONE}, under which a time
	 * that is read loses its offset to the mapper's time zone.
	 * @return a mapping with the same mapper
	 */
	public final JsonMapping withAdjustedTimeZones() {
		return with(new MappingOptions(this.options.directCodec(), this.options.truncatesFractions(), true));
	}

	public final <T> JsonCodec<T> codec(Class<T> type) {
		return codecFor(type);
	}

	/**
	 * Gives the codec of a type that may be generic. It is made once.
	 * @param <T> the type, which must be the one that is passed
	 * @param type the type
	 * @return its codec
	 */
	@SuppressWarnings("unchecked") // Each codec is kept under its type.
	public final <T> JsonCodec<T> codecFor(Type type) {
		JsonCodec<?> known = this.codecs.get(type);
		if (known == null) {
			// Creating a codec can run a static initializer that asks for another, which
			// computeIfAbsent forbids.
			JsonCodec<?> created = create(type);
			known = Objects.requireNonNullElse(this.codecs.putIfAbsent(type, created), created);
		}
		return (JsonCodec<T>) known;
	}

	private JsonCodec<?> create(Type type) {
		if (type instanceof Class<?> raw && Jackson3Nodes.isNode(raw)) {
			return Jackson3TreeCodec.of(raw, codec(JsonNode.class));
		}
		if (type instanceof Class<?> raw && JsonNode.class.isAssignableFrom(raw) && raw != JsonNode.class) {
			return new TreeSubtypeCodec(codecFor(JsonNode.class), raw);
		}
		JsonMapping trees = this.options.directCodec() ? standard() : Standard.WITHOUT_DIRECT_CODEC;
		if (type == JsonNode.class && this != trees) {
			return trees.codecFor(type);
		}
		MapperView view = view();
		return this.options.directCodec() ? DirectCodec.around(type, view) : view.codecOf(type);
	}

	/**
	 * Tells what this mapper writes for a class.
	 * @param type the class
	 * @return its shape
	 */
	public abstract JsonShape shapeOf(Class<?> type);

	abstract JsonMapping with(MappingOptions options);

	abstract MapperView view();

	private static final class Standard {

		static final JsonMapping MAPPING = of(mapper());

		static final JsonMapping WITHOUT_DIRECT_CODEC = MAPPING.withoutDirectCodec();

		private static ObjectMapper mapper() {
			JsonMapper mapper = JsonMapper.builder()
				.addModules(new JavaTimeModule(), new Jdk8Module(), new ParameterNamesModule(),
						new SimpleModule().addDeserializer(JsonNode.class, new ExactTreeDeserializer()))
				.disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
						SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
				.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
						DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
				.enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
				.enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
				.enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
				.build();
			mapper.getFactory()
				.setStreamReadConstraints(
						StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).maxNumberLength(100_000).build());
			return mapper;
		}

	}

}
