package dev.sluice.serde.internal;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each type's reader by the deserializer that the mapper has for it.
 */
final class ValueReaders {

	private static final Map<Class<?>, Supplier<Collection<Object>>> COLLECTIONS = Map.of(ArrayList.class,
			ArrayList::new, HashSet.class, HashSet::new, LinkedHashSet.class, LinkedHashSet::new);

	private final MapperView mapper;

	private final Map<Type, ValueReader> known = new HashMap<>();

	ValueReaders(MapperView mapper) {
		this.mapper = mapper;
	}

	ValueReader of(Type type) {
		ValueReader reader = this.known.get(type);
		if (reader == null) {
			reader = create(type);
			this.known.put(type, reader);
		}
		return reader;
	}

	private ValueReader create(Type type) {
		JsonCodec<Object> codec = this.mapper.codecOf(type);
		boolean primitive = type instanceof Class<?> raw && raw.isPrimitive();
		Class<?> deserializer = this.mapper.deserializerOf(type);
		if (!PlainClasses.isJacksons(deserializer)) {
			// It may look at what surrounds its value.
			throw new IllegalArgumentException(type + " has a deserializer of its own");
		}
		ValueReader reader = switch (deserializer.getSimpleName()) {
			case "StringDeserializer" -> new TextReader(codec, false);
			case "EnumDeserializer" -> new TextReader(codec, true);
			case "IntegerDeserializer" -> new NumberReader(codec, primitive, NumberReader.Kind.INT);
			case "LongDeserializer" -> new NumberReader(codec, primitive, NumberReader.Kind.LONG);
			case "BigDecimalDeserializer" -> new NumberReader(codec, false, NumberReader.Kind.DECIMAL);
			case "DoubleDeserializer" -> new NumberReader(codec, primitive, NumberReader.Kind.DOUBLE);
			case "FloatDeserializer" -> new NumberReader(codec, primitive, NumberReader.Kind.FLOAT);
			case "BooleanDeserializer" -> booleans(codec, primitive);
			case "CollectionDeserializer", "StringCollectionDeserializer" -> collection(type, codec);
			case "MapDeserializer" -> map(type, codec);
			case "BeanDeserializer" -> (type instanceof Class<?> raw) ? bean(raw, codec) : null;
			default -> spelled(type, codec);
		};
		return (reader != null) ? reader : new ValueReader(codec, primitive);
	}

	private static ValueReader booleans(JsonCodec<Object> codec, boolean primitive) {
		return new ValueReader(codec, primitive) {

			@Override
			@Nullable Object read(Text text) {
				byte first = text.bytes[text.at];
				if (first != 't' && first != 'f') {
					return super.read(text);
				}
				text.at = JsonSyntax.value(text.bytes, text.at, text.depth);
				return first == 't';
			}

		};
	}

	private @Nullable ValueReader collection(Type type, JsonCodec<Object> codec) {
		Type elementType = PlainClasses.elementOfCollection(type);
		ValueReader elements = (elementType != null) ? direct(elementType) : null;
		Supplier<Collection<Object>> empty = (elements != null) ? COLLECTIONS.get(classOf("[]", codec)) : null;
		return (elements != null && empty != null) ? new CollectionReader(codec, empty, elements) : null;
	}

	private @Nullable ValueReader map(Type type, JsonCodec<Object> codec) {
		Type valueType = PlainClasses.valueOfMap(type, this.mapper);
		ValueReader values = (valueType != null) ? direct(valueType) : null;
		return (values != null && classOf("{}", codec) == LinkedHashMap.class) ? new MapReader(codec, values) : null;
	}

	/** One call of the mapper for a whole container is quicker than one an element. */
	private @Nullable ValueReader direct(Type elementType) {
		ValueReader reader = of(elementType);
		return (reader.getClass() != ValueReader.class) ? reader : null;
	}

	private static Class<?> classOf(String json, JsonCodec<Object> codec) {
		return Objects.requireNonNull(codec.read(json.getBytes(StandardCharsets.UTF_8))).getClass();
	}

	private static @Nullable ValueReader spelled(Type type, JsonCodec<Object> codec) {
		return Spelling.of(TypeFactory.rawClass(type))
			.stream()
			.map((spelling) -> new SpelledReader(codec, spelling))
			.filter(SpelledReader::agreesWithTheMapper)
			.findFirst()
			.orElse(null);
	}

	private @Nullable ValueReader bean(Class<?> type, JsonCodec<Object> codec) {
		MapperView.Layout layout = PlainClasses.isPlain(type, this.mapper) ? this.mapper.layoutOf(type) : null;
		if (layout == null || !isUniform(layout)) {
			return null;
		}
		try {
			BeanReader reader = new BeanReader(codec, layout.constructor(), this.mapper.skipsUnknown());
			this.known.put(type, reader);
			for (MapperView.Property property : layout.properties()) {
				reader.add(property, of(typeOf(property, layout)));
			}
			return reader;
		}
		catch (IllegalAccessException ex) {
			throw new IllegalArgumentException(ex);
		}
	}

	/**
	 * Whether the constructor takes all properties or none, each read as its type is
	 * elsewhere.
	 */
	private boolean isUniform(MapperView.Layout layout) {
		int parameters = layout.constructor().getParameterCount();
		long taken = layout.properties().stream().filter((property) -> property.index() >= 0).count();
		return taken == parameters && (parameters == 0 || layout.properties().size() == parameters) && layout
			.properties()
			.stream()
			.allMatch((property) -> property.deserializer() == this.mapper.deserializerOf(typeOf(property, layout)));
	}

	private static Type typeOf(MapperView.Property property, MapperView.Layout layout) {
		if (property.member() instanceof Field field) {
			return field.getGenericType();
		}
		return (property.member() instanceof Method setter) ? setter.getGenericParameterTypes()[0]
				: layout.constructor().getParameters()[property.index()].getParameterizedType();
	}

}
