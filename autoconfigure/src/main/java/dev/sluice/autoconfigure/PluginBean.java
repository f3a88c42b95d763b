package dev.sluice.autoconfigure;

import java.util.Optional;

import dev.sluice.client.internal.Plugin;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.Ordered;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;

/**
 * A bean that can be plugged into a client. Looking at its type does not create it.
 *
 * @param beanFactory the factory that has it
 * @param name its name
 * @param type the plug-in interface, with the bean's type arguments
 */
record PluginBean(ConfigurableListableBeanFactory beanFactory, String name, ResolvableType type) {

	static PluginBean of(ConfigurableListableBeanFactory beanFactory, String name, Class<?> kind) {
		ResolvableType actual = ResolvableType.forClass(beanFactory.getType(name)).as(kind);
		ResolvableType declared = definition(beanFactory, name).map((each) -> each.getResolvableType().as(kind))
			.orElse(ResolvableType.NONE);
		// A lambda or a generic class has its type arguments in the declaration alone.
		return new PluginBean(beanFactory, name, declared.hasResolvableGenerics() ? declared : actual);
	}

	private static Optional<BeanDefinition> definition(ConfigurableListableBeanFactory beanFactory, String name) {
		try {
			return Optional.of(beanFactory.getMergedBeanDefinition(name));
		}
		catch (NoSuchBeanDefinitionException ex) {
			return Optional.empty(); // it was registered as a finished object
		}
	}

	ResolvableType argument(int index) {
		return Generics.argument(this.type, index);
	}

	@Nullable Class<?> beanClass() {
		return this.beanFactory.getType(this.name);
	}

	boolean isPrimary() {
		return definition(this.beanFactory, this.name).filter(BeanDefinition::isPrimary).isPresent();
	}

	/** Tells whether clients get it without naming it. */
	boolean isAutomatic() {
		return definition(this.beanFactory, this.name)
			.map((each) -> each.isAutowireCandidate()
					&& (!(each instanceof AbstractBeanDefinition full) || full.isDefaultCandidate()))
			.orElse(true);
	}

	boolean isPrototype() {
		return this.beanFactory.isPrototype(this.name);
	}

	Object instance() {
		return this.beanFactory.getBean(this.name);
	}

	int order() {
		// A prototype that was created only to read its order would never be closed.
		if (!isPrototype() && instance() instanceof Ordered ordered) {
			return ordered.getOrder();
		}
		Order order = this.beanFactory.findAnnotationOnBean(this.name, Order.class);
		return (order != null) ? order.value() : Ordered.LOWEST_PRECEDENCE;
	}

	Plugin<Object> plugin() {
		return new Plugin<>(this::instance, isPrototype() ? Plugin.Ownership.PER_CLIENT : Plugin.Ownership.SHARED);
	}

}
