package dev.sluice.autoconfigure;

import java.util.stream.Stream;

import org.springframework.core.ResolvableType;

/**
 * Reads generic types as far as they are known.
 */
final class Generics {

	static final ResolvableType ANY = ResolvableType.forClass(Object.class);

	static final ResolvableType TEXT = ResolvableType.forClass(String.class);

	static final ResolvableType BYTES = ResolvableType.forClass(byte[].class);

	private Generics() {
	}

	/** Gives a type argument without variables or wildcards: its bound if it is open. */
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
