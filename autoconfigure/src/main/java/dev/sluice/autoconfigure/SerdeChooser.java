package dev.sluice.autoconfigure;

import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.ResolvableType;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;

import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import dev.sluice.client.internal.SharedClusterIdResolver;
import dev.sluice.internal.Jackson3Nodes;
import dev.sluice.serde.ClusterIds;
import dev.sluice.serde.Format;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonSerde;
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

	private final ObjectProvider<FormatFactory> formats;

	private final Map<String, SharedClusterIdResolver> clusterOfBean = new ConcurrentHashMap<>();

	SerdeChooser(PluginBeans beans, ObjectProvider<JsonMapping> mapping, ObjectProvider<FormatFactory> formats) {
		this.beans = beans;
		this.mapping = mapping;
		this.formats = formats;
	}

	/**
	 * Chooses one serde. A class in the settings is removed unless it is chosen.
	 * @return empty if that class is chosen, or if a source or destination encodes the
	 * rows itself
	 */
	@SuppressWarnings("unchecked") // it was chosen by this type
	<S> Optional<Plugin<S>> choose(Use use, PluginType pluginType, ResolvableType type, Endpoint endpoint,
			Map<String, Object> settings) {
		return new Choice(use, pluginType, type, endpoint, settings).make().map((plugin) -> (Plugin<S>) plugin);
	}

	/**
	 * Creates the format of a source's or destination's keys. JSON needs none, since keys
	 * pass through as text.
	 */
	Optional<Format<JsonNode>> keyFormat(Endpoint endpoint, boolean writes) {
		return Optional.ofNullable(endpoint.keyFormat())
			.filter((keys) -> !keys.name().equals(JSON))
			.map((keys) -> format(keys.name(), keys.options(), JsonNode.class, endpoint, writes));
	}

	private <T> Format<T> format(String name, String options, Type type, Endpoint endpoint, boolean writes) {
		List<FormatFactory> all = this.formats.orderedStream().toList();
		FormatFactory factory = all.stream()
			.filter((each) -> each.name().equals(name))
			.findFirst()
			.orElseThrow(() -> new SluiceConfigurationException(
					"%s has the format '%s', which is unknown.".formatted(endpoint, name), "Use one of "
							+ Stream.concat(Stream.of(JSON), all.stream().map(FormatFactory::name)).toList() + "."));
		return factory
			.create(new FormatFactory.Request(type, this.mapping.getObject(), endpoint.cluster(), options, writes));
	}

	/** What the serde is for. */
	enum Use {

		/** A client that the application uses itself. */
		CLIENT,

		/** A source or destination, which does JSON itself and passes keys through. */
		FLOW

	}

	private final class Choice {

		private final Use use;

		private final PluginType pluginType;

		private final ResolvableType type;

		private final Endpoint endpoint;

		private final Map<String, Object> settings;

		private final boolean writes;

		Choice(Use use, PluginType pluginType, ResolvableType type, Endpoint endpoint, Map<String, Object> settings) {
			this.use = use;
			this.pluginType = pluginType;
			this.type = type;
			this.endpoint = endpoint;
			this.settings = settings;
			this.writes = pluginType.pluginInterface() == Serializer.class;
		}

		Optional<Plugin<Object>> make() {
			String name = this.pluginType.isForKeys() ? this.endpoint.beans().keySerde()
					: this.endpoint.beans().valueSerde();
			String format = this.pluginType.isForKeys() ? keyFormatName() : this.endpoint.format();
			boolean ownClass = this.endpoint.properties().containsKey(this.pluginType.key());
			checkNamedOnce(name, format, ownClass);
			Optional<PluginBean> bean = (name != null) ? Optional.of(named(name))
					: (format != null || ownClass) ? Optional.empty() : match(this::isExactly);
			if (bean.isEmpty() && format == null && (keepsClass() || ownClass)) {
				return Optional.empty();
			}
			this.settings.remove(this.pluginType.key());
			if (format != null) {
				// A source or destination applies its key format itself.
				return (format.equals(JSON) || this.pluginType.isForKeys()) ? builtIn() : Optional.of(inFormat(format));
			}
			return bean.or(() -> match(this::isSupertype)).map(this::use).or(this::builtIn);
		}

		private @Nullable String keyFormatName() {
			return (this.endpoint.keyFormat() != null) ? this.endpoint.keyFormat().name() : null;
		}

		private void checkNamedOnce(@Nullable String name, @Nullable String format, boolean ownClass) {
			List<String> named = Stream
				.of((name != null) ? "the bean '" + name + "'" : null,
						(format != null) ? "the format '" + format + "'" : null,
						ownClass ? "a class in its properties" : null)
				.filter(Objects::nonNull)
				.toList();
			if (named.size() > 1) {
				throw new SluiceConfigurationException("%s takes one %s, but has %s.".formatted(this.endpoint,
						this.pluginType.key(), String.join(" and ", named)), "Keep one of them.");
			}
		}

		private PluginBean named(String name) {
			PluginBean bean = SerdeChooser.this.beans.named(name, this.pluginType.pluginInterface(),
					this.endpoint.toString());
			if (!fits(bean.argument(0))) {
				throw PluginBeans.wrongType(bean, this.endpoint.toString(), this.type.toString());
			}
			return bean;
		}

		private Optional<PluginBean> match(Predicate<ResolvableType> handled) {
			if (this.use == Use.FLOW && this.pluginType.isForKeys()) {
				return Optional.empty();
			}
			List<PluginBean> all = SerdeChooser.this.beans.automatic(this.pluginType.pluginInterface())
				.stream()
				.filter((bean) -> handled.test(bean.argument(0)) && !wouldCorrupt(bean.beanClass()))
				.toList();
			return PluginBeans.single(all.stream()
				.filter((bean) -> all.stream()
					.noneMatch((other) -> Generics.isNarrower(other.argument(0), bean.argument(0))))
				.toList(), this.endpoint.toString());
		}

		private boolean isExactly(ResolvableType handled) {
			return handled.isAssignableFrom(this.type) && this.type.isAssignableFrom(handled);
		}

		private boolean isSupertype(ResolvableType handled) {
			return this.writes && handled.isAssignableFrom(this.type) && !KAFKAS_OWN.contains(this.type.toClass());
		}

		private boolean fits(ResolvableType handled) {
			return this.writes ? handled.isAssignableFrom(this.type) || this.type.toClass() == Object.class
					: this.type.isAssignableFrom(handled) || handled.toClass() == Object.class;
		}

		/**
		 * spring-kafka's JSON serializers write the getters of the other Jackson's tree
		 * in place of its content, and put quotes around a row that is the record's text
		 * already.
		 */
		private boolean wouldCorrupt(@Nullable Class<?> serde) {
			Class<?> rows = this.type.toClass();
			return this.writes && serde != null && InheritedSerdes.isSpringJson(serde)
					&& (JsonNode.class.isAssignableFrom(rows)
							|| (Jackson3Nodes.isNode(rows) && !JacksonJsonSerializer.class.isAssignableFrom(serde))
							|| (this.use == Use.FLOW && !this.pluginType.isForKeys() && rows == String.class));
		}

		private boolean keepsClass() {
			Object value = this.settings.get(this.pluginType.key());
			if (value == null || value.toString().contains("${")) {
				return value != null; // only the client can resolve a provider's variable
			}
			Class<?> named = InheritedSerdes.classIn(this.settings, this.pluginType.key())
				.filter(this.pluginType.pluginInterface()::isAssignableFrom)
				.orElseThrow(() -> new SluiceConfigurationException(
						"%s has %s as its %s, but there is no such %s.".formatted(this.endpoint, value,
								this.pluginType.key(), this.pluginType.pluginInterface().getSimpleName()),
						"Give the full name of a class that implements " + this.pluginType.pluginInterface().getName()
								+ "."));
			ResolvableType handled = Generics
				.argument(ResolvableType.forClass(named).as(this.pluginType.pluginInterface()), 0);
			// Sluice's own serdes must be told the type, and a serde for any type would
			// encode bytes a second time.
			return fits(handled) && !wouldCorrupt(named) && named != JsonSerializer.class
					&& named != JsonDeserializer.class && (this.type.toClass() != byte[].class || isExactly(handled));
		}

		/** Fails at start-up if a shared serde would have to serve two clusters. */
		private Plugin<Object> use(PluginBean bean) {
			if (!bean.isPrototype() && !ClusterIds.awareIn(bean.instance()).isEmpty()) {
				SerdeChooser.this.clusterOfBean.computeIfAbsent(bean.name(), (name) -> new SharedClusterIdResolver())
					.bindToCluster("bean '" + bean.name() + "'", this.settings);
			}
			return bean.plugin();
		}

		private Plugin<Object> inFormat(String name) {
			Format<?> format = format(name, this.endpoint.formatOptions(), this.type.getType(), this.endpoint,
					this.writes);
			return Plugin.factory(this.writes ? format::serializer : format::deserializer);
		}

		private Optional<Plugin<Object>> builtIn() {
			if (this.use == Use.FLOW) {
				return Optional.empty();
			}
			// A builder builds once, so its one client can have this instance.
			Serde<?> serde = KAFKAS_OWN.contains(this.type.toClass()) ? Serdes.serdeFrom(this.type.toClass())
					: new JsonSerde<>(SerdeChooser.this.mapping.getObject().codecFor(this.type.getType()));
			return Optional.of(Plugin.factory(this.writes ? serde::serializer : serde::deserializer));
		}

	}

}
