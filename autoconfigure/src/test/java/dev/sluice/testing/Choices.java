package dev.sluice.testing;

import java.util.Random;

/**
 * Seeded choices for property tests.
 */
public final class Choices {

	private Choices() {
	}

	@SafeVarargs
	public static <T> T pick(Random random, T... choices) {
		return choices[random.nextInt(choices.length)];
	}

}
