package dev.sluice.serde.internal;

import java.util.List;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class KnownFeaturesTests {

	@Test
	void aFeatureOfALaterJacksonNeedsTheMapperWhetherItIsOnOrOff() {
		for (KnownFeatures.Rule rule : List.of(KnownFeatures.READING, KnownFeatures.WRITING)) {
			for (boolean enabled : List.of(true, false)) {
				assertThatExceptionOfType(NeedsMapperException.class)
					.isThrownBy(() -> rule.check(LaterFeature.MASK_CARD_NUMBERS, enabled))
					.withMessageContaining("MASK_CARD_NUMBERS");
			}
		}
	}

	enum LaterFeature {

		MASK_CARD_NUMBERS

	}

}
