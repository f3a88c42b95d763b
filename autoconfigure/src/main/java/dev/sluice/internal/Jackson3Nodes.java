package dev.sluice.internal;

/**
 * Recognises the classes of Jackson 3's trees. It goes by their names, because Jackson 3
 * may not be on the class path.
 */
public final class Jackson3Nodes {

	private Jackson3Nodes() {
	}

	public static boolean isNode(Class<?> type) {
		String name = type.getName();
		return name.startsWith("tools.jackson.databind.") && name.endsWith("Node");
	}

}
