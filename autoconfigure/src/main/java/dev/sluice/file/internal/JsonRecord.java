package dev.sluice.file.internal;

/**
 * A record that is JSON as it stands in its file.
 */
class JsonRecord implements FileRecord {

	private final byte[] json;

	JsonRecord(byte[] json) {
		this.json = json;
	}

	@Override
	public final byte[] json() {
		return this.json;
	}

	@Override
	public final long size() {
		return this.json.length;
	}

}
