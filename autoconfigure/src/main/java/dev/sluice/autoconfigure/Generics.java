package dev.sluice.autoconfigure;

import java.util.stream.Stream;

import org.springframework.core.ResolvableType;

/**
 * Resolves the type arguments of beans and injection points.
 */
final class Generics {

	static final ResolvableType ANY = ResolvableType.forClass(Object.class);

	static final ResolvableType TEXT = ResolvableType.forClass(String.class);

	static final ResolvableType BYTES = ResolvableType.forClass(byte[].class);

	private Generics() {
	}

	/** Returns a type argument, with each variable or wildcard replaced by its bound. */
	static ResolvableType argument(ResolvableType type, int index) {
		return concrete(type.getGeneric(index));
	}

	static boolean isNarrower(ResolvableType type, ResolvableType than) {
		return than.isAssignableFrom(type) && !type.isAssignableFrom(than);
	}

	private static ResolvableType concrete(ResolvableType type) {
		if (!type.hasGenerics() || type.hasUnresolvableGenerics()) {
			return ResolvableType.forClass(type.toClass());
		}
		return ResolvableType.forClassWithGenerics(type.toClass(),
				Stream.of(type.getGenerics()).map(Generics::concrete).toArray(ResolvableType[]::new));
	}

}
