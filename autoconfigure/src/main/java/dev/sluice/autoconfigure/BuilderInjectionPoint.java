package dev.sluice.autoconfigure;

import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.ResolvableType;

/**
 * What the injection point of a builder asks for.
 *
 * @param type its declared type
 * @param endpoint the cluster that it chooses, and its name for messages
 */
record BuilderInjectionPoint(ResolvableType type, Endpoint endpoint) {

	static final String BEAN_NAME = "sluiceBuilderRequest";

	static BuilderInjectionPoint at(InjectionPoint point) {
		OnCluster cluster = point.getAnnotation(OnCluster.class);
		ResolvableType type = (point instanceof DependencyDescriptor dependency) ? dependency.getResolvableType()
				: ResolvableType.NONE;
		String name = type.toClass().getSimpleName() + " in " + point.getMember().getDeclaringClass().getName();
		return new BuilderInjectionPoint(type,
				Endpoint.named(name).withCluster((cluster != null) ? cluster.value() : null));
	}

	/**
	 * Finds what is being injected. Spring refuses to call a method that takes an
	 * injection point for a plain {@code getBean}, so a bean of its own asks for it.
	 */
	static BuilderInjectionPoint current(BeanFactory beanFactory, Class<?> builder) {
		BuilderInjectionPoint untyped = new BuilderInjectionPoint(ResolvableType.forClass(builder),
				Endpoint.named(builder.getSimpleName()));
		try {
			BuilderInjectionPoint request = beanFactory.getBean(BEAN_NAME, BuilderInjectionPoint.class);
			return (request.type().toClass() == builder) ? request : untyped;
		}
		catch (BeanCreationException noInjectionPoint) {
			return untyped;
		}
	}

	/** Keys are text unless their type is given: JSON would put quotes around them. */
	ResolvableType key() {
		ResolvableType key = Generics.argument(this.type, 0);
		return (key.toClass() != Object.class) ? key : Generics.TEXT;
	}

	ResolvableType value() {
		return Generics.argument(this.type, 1);
	}

}
