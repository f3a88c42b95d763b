package dev.sluice.autoconfigure.internal;

/**
 * Has Spring run a {@code Network} bean even without an entry under
 * {@code sluice.networks}.
 *
 * @param beanName the network's bean name
 */
public record StartedNetwork(String beanName) {

	/** The bean name of the outbox's relay. */
	public static final String OUTBOX_RELAY = "outboxRelay";

}
