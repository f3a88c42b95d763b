package dev.sluice.internal;

/**
 * Works around a thread's interrupt flag.
 */
public final class Interrupts {

	private Interrupts() {
	}

	/**
	 * Closes clients, which refuse to close on an interrupted thread. The interrupt
	 * stays.
	 * @param closing what closes them
	 */
	public static void despiteInterrupt(Runnable closing) {
		boolean interrupted = Thread.interrupted();
		try {
			closing.run();
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

}
