package dev.sluice.client;

/**
 * One shared serde that asks for the cluster id was given to clients of two clusters. It
 * keeps one id, so it would handle one cluster's records with the other's.
 */
public final class SharedSerdeException extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	public SharedSerdeException(String serde, String first, String second) {
		super("The serde " + serde + " uses the cluster id, so one instance cannot serve both " + first + " and "
				+ second + ". Give each client its own: make the bean a prototype, or pass a factory or a class name.");
	}

}
