package dev.sluice.schema.protobuf;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * What converting a message to or from JSON needs to know of its type. A descriptor works
 * most of this out anew on each call. Thread-safe.
 */
final class MessageLayout {

	/** Protobuf's parsers refuse a deeper message. */
	private static final int MAX_DEPTH = 100;

	/** In the order of their declaration. */
	final Field[] fields;

	final Field[] inNumberOrder;

	/** The single value that the message stands for, if it does. */
	final @Nullable ValueMessage single;

	/** Whether the message's JSON is that of its only field. */
	final boolean wrapper;

	/** Whether the message holds any JSON value. */
	final boolean jsonValue;

	private final int[] numbers;

	private final Map<String, Field> byName = new HashMap<>();

	private MessageLayout(Descriptor type, Map<Descriptor, MessageLayout> known) {
		this.fields = type.getFields().stream().map((field) -> new Field(field, known)).toArray(Field[]::new);
		this.inNumberOrder = Stream.of(this.fields)
			.sorted(Comparator.comparingInt((field) -> field.number))
			.toArray(Field[]::new);
		this.numbers = Stream.of(this.inNumberOrder).mapToInt((field) -> field.number).toArray();
		Stream.of(this.fields).forEach((field) -> this.byName.put(field.descriptor.getJsonName(), field));
		Stream.of(this.fields).forEach((field) -> this.byName.put(field.name, field));
		this.single = ValueMessage.of(type);
		this.wrapper = ValueMessage.isWrapper(type);
		this.jsonValue = type.getFullName().equals("google.protobuf.Value");
	}

	static MessageLayout of(Descriptor type) {
		return new MessageLayout(type, new ConcurrentHashMap<>());
	}

	static void checkDepth(int depth) {
		if (depth > MAX_DEPTH) {
			throw new MismatchException("is nested more than " + MAX_DEPTH + " messages deep");
		}
	}

	@Nullable Field withNumber(int number) {
		int index = Arrays.binarySearch(this.numbers, number);
		return (index >= 0) ? this.inNumberOrder[index] : null;
	}

	/** Finds a field by its name or its JSON name. */
	@Nullable Field withName(String name) {
		return this.byName.get(name);
	}

	static final class Field {

		final FieldDescriptor descriptor;

		final String name;

		final int number;

		final int index;

		final FieldDescriptor.Type type;

		/** The tag of one value that is not packed. */
		final int tag;

		final boolean isMessage;

		final boolean repeated;

		final boolean map;

		final boolean packed;

		final boolean required;

		final boolean hasPresence;

		final boolean checksUtf8;

		final @Nullable OneofDescriptor oneof;

		/** What a single scalar is when it is not set. An enum is its number. */
		final @Nullable Object defaultValue;

		private final Map<Descriptor, MessageLayout> known;

		// It is made on first use, since messages can be recursive. A race is harmless.
		private @Nullable MessageLayout message;

		private Field(FieldDescriptor descriptor, Map<Descriptor, MessageLayout> known) {
			this.descriptor = descriptor;
			this.name = descriptor.getName();
			this.number = descriptor.getNumber();
			this.index = descriptor.getIndex();
			this.type = descriptor.getType();
			this.tag = tag(descriptor.getLiteType().getWireType());
			this.isMessage = descriptor.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
			this.repeated = descriptor.isRepeated();
			this.map = descriptor.isMapField();
			this.packed = descriptor.isPacked();
			this.required = descriptor.isRequired();
			this.hasPresence = descriptor.hasPresence();
			this.checksUtf8 = descriptor.needsUtf8Check();
			this.oneof = descriptor.getRealContainingOneof();
			Object absent = (this.isMessage || this.repeated) ? null : descriptor.getDefaultValue();
			this.defaultValue = (absent instanceof EnumValueDescriptor constant) ? constant.getNumber() : absent;
			this.known = known;
		}

		int tag(int wireType) {
			return (this.number << 3) | wireType;
		}

		MessageLayout message() {
			MessageLayout layout = this.message;
			if (layout == null) {
				layout = this.known.computeIfAbsent(this.descriptor.getMessageType(),
						(key) -> new MessageLayout(key, this.known));
				this.message = layout;
			}
			return layout;
		}

	}

}
