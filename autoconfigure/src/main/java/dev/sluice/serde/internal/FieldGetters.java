package dev.sluice.serde.internal;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the getters that only return a field, by reading class files. The direct codec
 * calls no others. If it gives up half-way through a record, the mapper starts again, and
 * a getter that counts, consumes or computes something must not run twice.
 */
final class FieldGetters {

	private static final byte ALOAD_0 = 0x2A;

	private static final byte GETFIELD = (byte) 0xB4;

	private static final int IRETURN = 0xAC;

	private static final int ARETURN = 0xB0;

	private static final int ACC_BRIDGE = 0x40;

	/** Whether each method without parameters only returns a field. */
	private final Map<String, Boolean> methods = new HashMap<>();

	FieldGetters(Class<?> type) throws IOException {
		for (Class<?> each = type; each != null && !KnownClasses.isJdkClass(each); each = each.getSuperclass()) {
			try (InputStream file = each.getResourceAsStream("/" + each.getName().replace('.', '/') + ".class")) {
				if (file == null) {
					throw new NeedsMapperException(each.getName() + " has no class file");
				}
				readClass(new DataInputStream(new ByteArrayInputStream(file.readAllBytes())));
			}
		}
	}

	boolean contains(Method getter) {
		return this.methods.getOrDefault(getter.getName(), false);
	}

	// The layout is that of chapter 4 of the Java Virtual Machine Specification.
	private void readClass(DataInputStream file) throws IOException {
		file.skipNBytes(8);
		String[] strings = readConstants(file);
		file.skipNBytes(6);
		file.skipNBytes(2L * file.readUnsignedShort());
		// Fields come first, in the same layout as methods.
		for (int table = 0; table < 2; table++) {
			for (int members = file.readUnsignedShort(); members > 0; members--) {
				readMember(file, strings);
			}
		}
	}

	private static String[] readConstants(DataInputStream file) throws IOException {
		String[] strings = new String[file.readUnsignedShort()];
		for (int i = 1; i < strings.length; i++) {
			switch (file.readUnsignedByte()) {
				case 1 -> strings[i] = file.readUTF();
				case 7, 8, 16, 19, 20 -> file.skipNBytes(2);
				case 15 -> file.skipNBytes(3);
				case 3, 4, 9, 10, 11, 12, 17, 18 -> file.skipNBytes(4);
				case 5, 6 -> {
					// A long or a double takes two entries.
					file.skipNBytes(8);
					i++;
				}
				default -> throw new NeedsMapperException("a class file is newer than this version of Sluice");
			}
		}
		return strings;
	}

	private void readMember(DataInputStream file, String[] strings) throws IOException {
		boolean bridge = (file.readUnsignedShort() & ACC_BRIDGE) != 0;
		String name = strings[file.readUnsignedShort()];
		boolean getter = strings[file.readUnsignedShort()].startsWith("()") && !bridge;
		boolean returnsField = false;
		for (int attributes = file.readUnsignedShort(); attributes > 0; attributes--) {
			boolean code = strings[file.readUnsignedShort()].equals("Code");
			ByteBuffer content = ByteBuffer.wrap(file.readNBytes(file.readInt()));
			returnsField |= code && returnsField(content);
		}
		if (getter) {
			// A subclass has been read first, and its method overrides this one.
			this.methods.putIfAbsent(name, returnsField);
		}
	}

	/** The length of the code is at byte 4 of the attribute, and the code at byte 8. */
	private static boolean returnsField(ByteBuffer code) {
		return code.getInt(4) == 5 && code.get(8) == ALOAD_0 && code.get(9) == GETFIELD
				&& Byte.toUnsignedInt(code.get(12)) >= IRETURN && Byte.toUnsignedInt(code.get(12)) <= ARETURN;
	}

}
