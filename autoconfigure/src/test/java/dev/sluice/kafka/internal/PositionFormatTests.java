package dev.sluice.kafka.internal;

import dev.sluice.flow.SluiceException;
import dev.sluice.testing.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The records that releases have stored. These texts must never change.
 */
class PositionFormatTests {

	private static final PositionFormat.Key KEY = new PositionFormat.Key("billing", "orders", "3");

	@Test
	void version1IsWrittenAndRead() {
		String value = "{\"version\":1,\"position\":\"42@q1Sh-9_ISia_zwGINzRvyQ\"}";
		assertThat(TestCluster.text(PositionFormat.key(KEY))).isEqualTo("[\"billing\",\"orders\",\"3\"]");
		assertThat(TestCluster.text(PositionFormat.value("42@q1Sh-9_ISia_zwGINzRvyQ"))).isEqualTo(value);
		assertThat(PositionFormat.position(KEY, TestCluster.bytes(value))).isEqualTo("42@q1Sh-9_ISia_zwGINzRvyQ");
	}

	@Test
	void anyTextKeepsItsKeyAndItsPosition() {
		String text = "a\",\"b\\/\n\u0001ż😀";
		assertThat(TestCluster.text(PositionFormat.key(new PositionFormat.Key(text, "", ""))))
			.isEqualTo("[\"a\\\",\\\"b\\\\/\\n\\u0001ż😀\",\"\",\"\"]");
		assertThat(PositionFormat.position(KEY, PositionFormat.value(text))).isEqualTo(text);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			{"version":2,"position":"1"} | later release
			{"version":1,"position":1}   | not written by Sluice
			[]                           | not written by Sluice
			secret                       | not JSON
			""")
	void anotherValueIsRefusedByName(String value, String why) {
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(() -> PositionFormat.position(KEY, TestCluster.bytes(value)))
			.withMessageContainingAll("billing", why)
			.withMessageNotContaining("secret")
			.withNoCause();
	}

}
