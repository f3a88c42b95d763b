package dev.sluice.autoconfigure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.sluice.client.internal.Plugin;
import dev.sluice.client.internal.PluginType;
import dev.sluice.client.internal.TypeFilteringInterceptor;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/**
 * Chooses plug-in beans for a client. Choosing is eager, so that mistakes stop start-up.
 * The beans are created only when a client is, so they may themselves depend on a
 * template, a source or a destination.
 */
final class PluginBeans {

	private final ConfigurableListableBeanFactory beanFactory;

	PluginBeans(ConfigurableListableBeanFactory beanFactory) {
		this.beanFactory = beanFactory;
	}

	/** Finds the beans of a kind that clients get without naming them. */
	List<PluginBean> automatic(Class<?> kind) {
		return all(kind).filter(PluginBean::isAutomatic).toList();
	}

	private Stream<PluginBean> all(Class<?> kind) {
		return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(this.beanFactory, kind))
			.map((name) -> PluginBean.of(this.beanFactory, name, kind));
	}

	PluginBean named(String name, Class<?> kind, String user) {
		if (!this.beanFactory.containsBean(name) || !this.beanFactory.isTypeMatch(name, kind)) {
			throw new SluiceConfigurationException(
					"%s names the bean '%s', but there is no %s of that name.".formatted(user, name,
							kind.getSimpleName()),
					"Define it, or name one of " + all(kind).map(PluginBean::name).toList() + "." + (name.contains(".")
							? " A class name goes in Kafka's own settings, under properties." : ""));
		}
		return PluginBean.of(this.beanFactory, name, kind);
	}

	/** Selects the only candidate, or the only primary one. */
	static Optional<PluginBean> single(List<PluginBean> candidates, String user) {
		List<PluginBean> primary = candidates.stream().filter(PluginBean::isPrimary).toList();
		List<PluginBean> best = primary.isEmpty() ? candidates : primary;
		if (best.size() > 1) {
			throw new SluiceConfigurationException(
					"%s takes one %s, but %d beans match: %s.".formatted(user,
							best.get(0).type().toClass().getSimpleName(), best.size(),
							best.stream().map((bean) -> "'" + bean.name() + "'").collect(Collectors.joining(", "))),
					"Mark one @Primary, or the others @Bean(defaultCandidate = false). "
							+ "A source or destination can also name the one that it wants.");
		}
		return best.stream().findFirst();
	}

	/** Selects the named bean, or else the only bean of that type. */
	Selection single(PluginType pluginType, @Nullable String name, String user) {
		Optional<PluginBean> bean = (name != null) ? Optional.of(named(name, pluginType.pluginInterface(), user))
				: single(automatic(pluginType.pluginInterface()), user);
		return new Selection(bean.stream().toList(), false, PluginBean::plugin);
	}

	/** Chooses the named reporters, or else all. */
	Selection reporters(@Nullable List<String> names, String user) {
		return new Selection(namedOrAutomatic(MetricsReporter.class, names, user), names == null, PluginBean::plugin);
	}

	/**
	 * Chooses the named interceptors, or else all whose types overlap with the client's.
	 * An interceptor for a narrower type sees only the records of that type.
	 */
	Selection interceptors(PluginType pluginType, ResolvableType key, ResolvableType value,
			@Nullable List<String> names, String user) {
		List<PluginBean> fitting = new ArrayList<>();
		for (PluginBean bean : namedOrAutomatic(pluginType.pluginInterface(), names, user)) {
			if (overlap(bean.argument(0), key) && overlap(bean.argument(1), value)) {
				fitting.add(bean);
			}
			else if (names != null) {
				throw wrongType(bean, user, key + " keys and " + value + " values");
			}
		}
		return new Selection(fitting, names == null, (bean) -> {
			Class<?> keys = narrowed(bean.argument(0), key);
			Class<?> values = narrowed(bean.argument(1), value);
			return (keys == Object.class && values == Object.class) ? bean.plugin()
					: TypeFilteringInterceptor.around(pluginType, bean.plugin(), keys, values);
		});
	}

	static SluiceConfigurationException wrongType(PluginBean bean, String user, String carried) {
		return new SluiceConfigurationException(
				"%s carries %s, but names the bean '%s', a %s.".formatted(user, carried, bean.name(), bean.type()),
				"Name a bean for that type, or change the type.");
	}

	private List<PluginBean> namedOrAutomatic(Class<?> kind, @Nullable List<String> names, String user) {
		return (names != null) ? names.stream().map((name) -> named(name, kind, user)).toList() : automatic(kind);
	}

	private static boolean overlap(ResolvableType wanted, ResolvableType carried) {
		return wanted.isAssignableFrom(carried) || carried.isAssignableFrom(wanted);
	}

	private static Class<?> narrowed(ResolvableType wanted, ResolvableType carried) {
		return wanted.isAssignableFrom(carried) ? Object.class : wanted.toClass();
	}

	/**
	 * The beans that were selected for one plug-in type.
	 *
	 * @param beans the beans
	 * @param sorted whether {@code @Order} decides, and not the order of the list
	 * @param adapter makes a bean's plug-in
	 */
	record Selection(List<PluginBean> beans, boolean sorted, Function<PluginBean, Plugin<Object>> adapter) {

		static final Selection NONE = new Selection(List.of(), false, PluginBean::plugin);

		Selection without(Predicate<PluginBean> unwanted) {
			return new Selection(this.beans.stream().filter(unwanted.negate()).toList(), this.sorted, this.adapter);
		}

		@SuppressWarnings("unchecked") // the beans were selected by this type
		<T> List<Plugin<T>> plugins() {
			Stream<PluginBean> inOrder = this.sorted
					? this.beans.stream().sorted(Comparator.comparingInt(PluginBean::order)) : this.beans.stream();
			return inOrder.map((bean) -> (Plugin<T>) this.adapter.apply(bean)).toList();
		}

		<T> void giveTo(Consumer<T> shared, Consumer<Supplier<? extends T>> perClient) {
			this.<T>plugins().forEach((plugin) -> plugin.giveTo(shared, perClient));
		}

		/** Where the builder takes no factory, a prototype is created now and owned. */
		<T> void giveInstancesTo(Consumer<T> shared, Consumer<T> owned) {
			this.<T>giveTo(shared, (factory) -> owned.accept(factory.get()));
		}

	}

}
