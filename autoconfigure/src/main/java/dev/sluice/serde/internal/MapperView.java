package dev.sluice.serde.internal;

import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.List;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * What a mapper of either Jackson has decided about how to read and write types.
 */
public interface MapperView {

	/**
	 * Says how far the mapper's own settings let {@link DirectCodec} stand in for it.
	 * @return the size of the longest text that meets none of its limits, or zero if it
	 * has a setting that changes how any object is read
	 */
	long longestText();

	/**
	 * Says what becomes of a name that is no property's.
	 * @return whether its value is simply passed over
	 */
	boolean skipsUnknown();

	/**
	 * Says what becomes of a map's keys, if they are strings.
	 * @return false if any may be changed, left out or sorted
	 */
	boolean leavesKeysAlone();

	boolean hasMixIn(Class<?> type);

	Class<?> deserializerOf(Type type);

	/**
	 * Describes a class that the mapper reads with its bean deserializer.
	 * @param type the class
	 * @return its layout, or {@code null} if any part of it is customized
	 */
	@Nullable Layout layoutOf(Class<?> type);

	Class<?> serializerOf(Type type);

	/**
	 * Describes a class that the mapper writes with its bean serializer.
	 * @param type the class
	 * @return its properties in order, or {@code null} if any is customized
	 */
	@Nullable List<Getter> gettersOf(Class<?> type);

	JsonCodec<Object> codecOf(Type type);

	/**
	 * One property that is written.
	 *
	 * @param name its name in JSON
	 * @param member its getter or field
	 * @param omitsNull whether it is left out when it is null
	 * @param serializer what the mapper writes it with, if that is fixed
	 */
	record Getter(String name, Member member, boolean omitsNull, @Nullable Class<?> serializer) {

	}

	/**
	 * How an object is made.
	 *
	 * @param constructor takes all properties, or none
	 * @param properties its properties
	 */
	record Layout(Constructor<?> constructor, List<Property> properties) {

	}

	/**
	 * One property.
	 *
	 * @param name its name in JSON
	 * @param member its setter or field, or else the constructor
	 * @param index its place among the constructor's parameters, or -1
	 * @param deserializer what the mapper reads it with
	 */
	record Property(String name, Member member, int index, Class<?> deserializer) {

	}

}
