package dev.sluice.serde.internal;

import java.util.Arrays;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * JSON that is being written.
 */
final class Draft {

	private byte[] bytes;

	private int size;

	int depth;

	/**
	 * What to note once the mapper has confirmed this text, because it holds a new case.
	 */
	@Nullable List<Runnable> novelties;

	Draft(byte[] room) {
		this.bytes = room;
	}

	void add(char ascii) {
		reserve(1);
		this.bytes[this.size++] = (byte) ascii;
	}

	void add(byte[] more) {
		reserve(more.length);
		System.arraycopy(more, 0, this.bytes, this.size, more.length);
		this.size += more.length;
	}

	/**
	 * Adds text that is printable ASCII without quotes and backslashes, and else nothing.
	 */
	boolean addPlain(String text) {
		reserve(text.length());
		byte[] into = this.bytes;
		int at = this.size;
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c < ' ' || c > '~' || c == '"' || c == '\\') {
				return false;
			}
			into[at + i] = (byte) c;
		}
		this.size = at + text.length();
		return true;
	}

	/** Adds a number of up to 18 digits. */
	void addNumber(long number) {
		reserve(19);
		if (number < 0) {
			this.bytes[this.size++] = '-';
		}
		long rest = Math.abs(number);
		int start = this.size++;
		for (long bound = 10; bound <= rest; bound *= 10) {
			this.size++;
		}
		for (int at = this.size - 1; at >= start; at--, rest /= 10) {
			this.bytes[at] = (byte) ('0' + rest % 10);
		}
	}

	void takeBack() {
		this.size--;
	}

	byte[] toBytes() {
		return Arrays.copyOf(this.bytes, this.size);
	}

	private void reserve(int more) {
		if (more > this.bytes.length - this.size) {
			this.bytes = Arrays.copyOf(this.bytes, Math.max(2 * this.bytes.length, Math.addExact(this.size, more)));
		}
	}

}
