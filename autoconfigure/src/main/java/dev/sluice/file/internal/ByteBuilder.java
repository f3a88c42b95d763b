package dev.sluice.file.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Gathers bytes. Unlike {@link java.io.ByteArrayOutputStream}, it takes no lock.
 */
final class ByteBuilder {

	private byte[] bytes;

	private int length;

	ByteBuilder(int capacity) {
		this(new byte[capacity]);
	}

	/** Starts empty, and writes over this array for as long as the bytes fit. */
	ByteBuilder(byte[] buffer) {
		this.bytes = buffer;
	}

	void add(int value) {
		reserve(1);
		this.bytes[this.length++] = (byte) value;
	}

	void add(byte[] more) {
		add(more, 0, more.length);
	}

	void add(byte[] more, int from, int to) {
		reserve(to - from);
		System.arraycopy(more, from, this.bytes, this.length, to - from);
		this.length += to - from;
	}

	void add(String text) {
		if (!addIfPlain(text)) {
			add(text.getBytes(StandardCharsets.UTF_8));
		}
	}

	/** Adds a text only if it is ASCII, and a JSON string could hold it as it is. */
	boolean addIfPlain(String text) {
		reserve(text.length());
		byte[] into = this.bytes;
		int start = this.length;
		for (int i = 0; i < text.length(); i++) {
			char next = text.charAt(i);
			if (next < ' ' || next > '~' || next == '"' || next == '\\') {
				return false;
			}
			into[start + i] = (byte) next;
		}
		this.length += text.length();
		return true;
	}

	private void reserve(int more) {
		if (this.length + more > this.bytes.length) {
			this.bytes = Arrays.copyOf(this.bytes, Math.max(2 * this.bytes.length, this.length + more));
		}
	}

	int length() {
		return this.length;
	}

	void writeTo(OutputStream output) throws IOException {
		output.write(this.bytes, 0, this.length);
	}

	byte[] toBytes() {
		return toBytes(0);
	}

	byte[] toBytes(int from) {
		return Arrays.copyOfRange(this.bytes, from, this.length);
	}

	/** Forgets the bytes, and keeps the array unless most of it was unused. */
	void clear() {
		if (this.length < this.bytes.length / 4) {
			this.bytes = new byte[0];
		}
		this.length = 0;
	}

}
