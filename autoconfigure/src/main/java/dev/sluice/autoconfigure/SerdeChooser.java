package dev.sluice.autoconfigure;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.ResolvableType;

import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.SharedClusterId;
import dev.sluice.client.internal.Slot;
import dev.sluice.serde.ClusterIds;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonSerializer;

/**
 * Chooses the serde of a client's keys or values. The first of these wins: what the
 * endpoint names, a bean for exactly the type, a class in the cluster's settings that
 * fits the type, Kafka's own serde, a serializer bean for a supertype, JSON.
 */
final class SerdeChooser {

	private static final String JSON = "json";

	private static final Set<Class<?>> KAFKAS_OWN = Set.of(String.class, byte[].class, ByteBuffer.class, Bytes.class,
			Short.class, Integer.class, Long.class, Float.class, Double.class, Boolean.class, UUID.class);

	private final PluginBeans beans;

	private final ObjectProvider<JsonMapping> mapping;

	private final ObjectProvider<RecordFormat> formats;

	private final Map<String, SharedClusterId> clusterOfBean = new ConcurrentHashMap<>();

	SerdeChooser(PluginBeans beans, ObjectProvider<JsonMapping> mapping, ObjectProvider<RecordFormat> formats) {
		this.beans = beans;
		this.mapping = mapping;
		this.formats = formats;
	}

	/**
	 * Chooses for one slot.
	 * @return the serde, or nothing if the class that the settings name is to be used
	 */
	Optional<Plugin<Object>> choose(Slot slot, ResolvableType type, Endpoint endpoint, Map<String, Object> settings) {
		String name = isKey(slot) ? endpoint.beans().keySerde() : endpoint.beans().valueSerde();
		String format = isKey(slot) ? null : endpoint.format();
		boolean ownClass = endpoint.properties().containsKey(slot.key());
		checkNamedOnce(slot, endpoint, name, format, ownClass);
		if (name != null) {
			PluginBean bean = this.beans.named(name, slot.type(), endpoint.toString());
			if (!fits(slot, bean.argument(0), type)) {
				throw PluginBeans.misfit(bean, endpoint.toString(), type.toString());
			}
			return Optional.of(use(bean, settings));
		}
		if (format != null) {
			return Optional.of(inFormat(slot, type, endpoint, format));
		}
		if (ownClass) {
			return Optional.empty();
		}
		Optional<PluginBean> exact = match(slot, endpoint,
				(handled) -> handled.isAssignableFrom(type) && type.isAssignableFrom(handled));
		if (exact.isPresent()) {
			return exact.map((bean) -> use(bean, settings));
		}
		if (InheritedSerdes.named(settings, slot).filter((named) -> suits(slot, named, type)).isPresent()) {
			return Optional.empty();
		}
		if (KAFKAS_OWN.contains(type.toClass())) {
			return Optional.of(kafkasOwn(slot, type.toClass()));
		}
		return Optional.of(match(slot, endpoint, (handled) -> writes(slot) && handled.isAssignableFrom(type))
			.map((bean) -> use(bean, settings))
			.orElseGet(() -> json(slot, type)));
	}

	private static void checkNamedOnce(Slot slot, Endpoint endpoint, @Nullable String name, @Nullable String format,
			boolean ownClass) {
		List<String> named = new ArrayList<>();
		if (name != null) {
			named.add("the bean '" + name + "'");
		}
		if (format != null) {
			named.add("the format '" + format + "'");
		}
		if (ownClass) {
			named.add("the class in its property " + slot.key());
		}
		if (named.size() > 1) {
			throw new SluiceConfigurationException(
					"%s takes one %s, but has %s.".formatted(endpoint, slot.key(), String.join(" and ", named)),
					"Keep one of them.");
		}
	}

	private Optional<PluginBean> match(Slot slot, Endpoint endpoint, Predicate<ResolvableType> handled) {
		List<PluginBean> all = this.beans.automatic(slot.type())
			.stream()
			.filter((bean) -> handled.test(bean.argument(0)))
			.toList();
		List<PluginBean> closest = all.stream()
			.filter((bean) -> all.stream().noneMatch((other) -> isNarrower(other.argument(0), bean.argument(0))))
			.toList();
		return PluginBeans.single(closest, endpoint.toString());
	}

	private static boolean isNarrower(ResolvableType type, ResolvableType than) {
		return than.isAssignableFrom(type) && !type.isAssignableFrom(than);
	}

	/** Refuses now what building the second cluster's client would refuse later. */
	private Plugin<Object> use(PluginBean bean, Map<String, Object> settings) {
		if (!bean.isPrototype() && !ClusterIds.awareIn(bean.instance()).isEmpty()) {
			this.clusterOfBean.computeIfAbsent(bean.name(), (name) -> new SharedClusterId())
				.claim("bean '" + bean.name() + "'", settings);
		}
		return bean.plugin();
	}

	private static boolean suits(Slot slot, Class<?> named, ResolvableType type) {
		ResolvableType handled = Generics.argument(ResolvableType.forClass(named).as(slot.type()), 0);
		// A serde for any type would encode bytes a second time.
		return fits(slot, handled, type) && (type.toClass() != byte[].class || handled.toClass() == byte[].class);
	}

	private static boolean fits(Slot slot, ResolvableType handled, ResolvableType type) {
		return writes(slot) ? handled.isAssignableFrom(type) || type.toClass() == Object.class
				: type.isAssignableFrom(handled) || handled.toClass() == Object.class;
	}

	private Plugin<Object> inFormat(Slot slot, ResolvableType type, Endpoint endpoint, String name) {
		if (name.equals(JSON)) {
			return (type.toClass() == byte[].class) ? kafkasOwn(slot, byte[].class) : json(slot, type);
		}
		RecordFormat format = this.formats.orderedStream()
			.filter((each) -> each.name().equals(name))
			.findFirst()
			.orElseThrow(() -> new SluiceConfigurationException(
					"%s has the format '%s', which is unknown.".formatted(endpoint, name),
					"Use one of "
							+ Stream.concat(Stream.of(JSON), this.formats.stream().map(RecordFormat::name)).toList()
							+ "."));
		RecordFormat.Request request = new RecordFormat.Request(type.getType(), this.mapping.getObject(),
				endpoint.cluster(), endpoint.formatOptions());
		return writes(slot) ? Plugin.factory(format.serializers(request))
				: Plugin.factory(format.deserializers(request));
	}

	private Plugin<Object> json(Slot slot, ResolvableType type) {
		JsonCodec<Object> codec = this.mapping.getObject().codecFor(type.getType());
		return Plugin.factory(() -> writes(slot) ? new JsonSerializer<>(codec) : new JsonDeserializer<>(codec));
	}

	private static Plugin<Object> kafkasOwn(Slot slot, Class<?> type) {
		return Plugin
			.factory(() -> writes(slot) ? Serdes.serdeFrom(type).serializer() : Serdes.serdeFrom(type).deserializer());
	}

	private static boolean writes(Slot slot) {
		return slot.type() == Serializer.class;
	}

	private static boolean isKey(Slot slot) {
		return slot.key().startsWith("key.");
	}

}
