package dev.sluice.serde.internal;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reports how a Jackson 2 or Jackson 3 mapper is configured. It judges nothing:
 * {@link KnownSettings} and {@link KnownClasses} do that for both.
 */
public interface MapperView {

	MapperSettings settings() throws IOException;

	/**
	 * Tells whether the mapper has a mix-in or a config override for exactly this class.
	 * @param type the class
	 * @return whether it has either
	 */
	boolean hasOverride(Class<?> type);

	/**
	 * Finds the deserializers that modules have registered for a class.
	 * @param type the class
	 * @return the deserializers
	 * @throws IOException if a module fails
	 */
	List<Object> moduleDeserializers(Class<?> type) throws IOException;

	/**
	 * Finds the serializers that modules have registered for a class.
	 * @param type the class
	 * @return the serializers
	 */
	List<Object> moduleSerializers(Class<?> type);

	/**
	 * Gives Jackson's own serializers and deserializers of {@code java.time} classes.
	 * @return the shared instances, which have no format of their own
	 */
	Set<Object> defaultTimeHandlers();

	/**
	 * Tells whether the mapper reads {@code 1.0} into an integer class, or {@code 1} into
	 * a class for fractions.
	 * @param type the class
	 * @param integer whether it holds integers
	 * @return whether the mapper converts the other kind of number
	 */
	boolean convertsNumbers(Class<?> type, boolean integer);

	/**
	 * Describes how the mapper creates objects of a class.
	 * @param type the class
	 * @return the description, or {@code null} unless Jackson's bean deserializer reads
	 * it with a constructor, setters and fields alone
	 * @throws IOException if the mapper cannot read the class
	 */
	@Nullable Creation creationOf(Class<?> type) throws IOException;

	/**
	 * Describes the properties that the mapper writes for a class.
	 * @param type the class
	 * @return the properties in order, or {@code null} unless Jackson's bean serializer
	 * writes it with getters and fields alone
	 * @throws IOException if the mapper cannot write the class
	 */
	@Nullable List<Getter> gettersOf(Class<?> type) throws IOException;

	/**
	 * Gives the codec that calls the mapper itself.
	 * @param type the type to read and write
	 * @return the codec
	 */
	JsonCodec<Object> codecOf(Type type);

	/**
	 * One property that is written.
	 *
	 * @param name its name in JSON
	 * @param member its getter or field
	 * @param omitsNull whether it is left out when it is null
	 * @param omittedValue another value that is left out, or {@code NON_EMPTY} for every
	 * empty value
	 * @param mapEntries which entries of a map in this property are written
	 */
	record Getter(String name, Member member, boolean omitsNull, @Nullable Object omittedValue,
			JsonInclude.Include mapEntries) {

	}

	/**
	 * How an object is created and filled.
	 *
	 * @param constructor the constructor that the mapper calls
	 * @param properties the properties that it reads
	 */
	record Creation(Constructor<?> constructor, List<Property> properties) {

	}

	/**
	 * One property that is read.
	 *
	 * @param name its name in JSON
	 * @param member its setter or field, or else the constructor
	 * @param index its position among the constructor's parameters, or -1
	 */
	record Property(String name, Member member, int index) {

	}

}
