package dev.sluice.autoconfigure;

import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.ResolvableType;

/**
 * The place where a client builder is injected.
 *
 * @param type its declared type
 * @param endpoint the cluster that it chooses, and its name for messages
 */
record BuilderInjectionPoint(ResolvableType type, Endpoint endpoint) {

	static final String BEAN_NAME = "sluiceBuilderInjectionPoint";

	static BuilderInjectionPoint at(InjectionPoint point) {
		OnCluster cluster = point.getAnnotation(OnCluster.class);
		ResolvableType type = (point instanceof DependencyDescriptor dependency) ? dependency.getResolvableType()
				: ResolvableType.NONE;
		String name = type.toClass().getSimpleName() + " in " + point.getMember().getDeclaringClass().getName();
		return new BuilderInjectionPoint(type,
				Endpoint.named(name).withCluster((cluster != null) ? cluster.value() : null));
	}

	/**
	 * Finds the current injection point. A builder's own bean method cannot take it as a
	 * parameter, because Spring would then fail a plain {@code getBean}. So a separate
	 * prototype bean takes it.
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

	/** A key of unknown type is a String, since JSON would put quotes around it. */
	ResolvableType key() {
		ResolvableType key = Generics.argument(this.type, 0);
		return (key.toClass() != Object.class) ? key : Generics.TEXT;
	}

	ResolvableType value() {
		return Generics.argument(this.type, 1);
	}

}
