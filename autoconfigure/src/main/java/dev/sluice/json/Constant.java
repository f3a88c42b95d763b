package dev.sluice.json;

import java.nio.charset.StandardCharsets;

/**
 * A JSON value that is checked and encoded once, to be written to many records.
 */
public final class Constant {

	final byte[] bytes;

	private Constant(byte[] bytes) {
		this.bytes = bytes;
	}

	public static Constant ofString(String text) {
		return new Constant(RecordBuffer.quoted(text));
	}

	/**
	 * Takes a value of any type.
	 * @param json the value, as JSON
	 * @return the constant
	 * @throws TemplateException if that is not one JSON value
	 */
	public static Constant ofJson(String json) {
		RecordEditor editor = new Fields().editors().get();
		try {
			editor.load(json.getBytes(StandardCharsets.UTF_8));
		}
		catch (JsonRecordException ex) {
			throw new TemplateException("a static value is wrong. " + ex.getMessage(),
					"Write it as JSON, like 7, true, '\"text\"' or '{\"a\": [1]}'");
		}
		return new Constant(editor.buffer.copy(editor.input().start, editor.input().end));
	}

	boolean isScalar() {
		return this.bytes[0] != '{' && this.bytes[0] != '[' && this.bytes[0] != 'n';
	}

}
