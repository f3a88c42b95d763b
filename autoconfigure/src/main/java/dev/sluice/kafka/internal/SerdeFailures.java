package dev.sluice.kafka.internal;

import dev.sluice.flow.InvalidRowException;

/**
 * Decides whether the message of a serde's exception may be shown.
 */
final class SerdeFailures {

	private SerdeFailures() {
	}

	/** Lets the engine quote the messages of Sluice's own serdes, which hold no data. */
	static RuntimeException explain(Object serde, RuntimeException thrown) {
		return isSluices(serde) ? new InvalidRowException(thrown.getMessage(), thrown) : thrown;
	}

	static RuntimeException explainForKey(Object serde, RuntimeException thrown) {
		return isSluices(serde) ? new InvalidRowException("In the key: " + thrown.getMessage(), thrown) : thrown;
	}

	private static boolean isSluices(Object serde) {
		String home = serde.getClass().getPackageName();
		return home.equals("dev.sluice.serde") || home.startsWith("dev.sluice.schema");
	}

}
