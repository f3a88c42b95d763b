package dev.sluice.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

import org.junit.jupiter.api.Test;

import org.springframework.util.Assert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ExplainedFailureTests {

	private static final String HERE = " at dev.sluice.flow.ExplainedFailureTests.";

	@Test
	void theReasonNamesTheApplicationsFrameAndOnlyTheLetterHasTheData() {
		DeadLetter letter = letterOf(ExplainedFailureTests::parse);
		assertThat(letter.reason()).startsWith("java.lang.NumberFormatException" + HERE + "parse(")
			.doesNotContain("secret");
		assertThat(letter.message()).contains("secret");
		assertThat(letter.stackTrace()).contains("secret", "at java.lang.Integer.parseInt(", HERE.strip() + "parse(")
			.doesNotContain("dev.sluice.flow.internal");
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network(ExplainedFailureTests::parse)::execute)
			.withMessageContaining(HERE + "parse(")
			.withMessageNotContaining("secret");
	}

	@Test
	void aLibrarysFrameIsPassedOver() {
		assertThat(letterOf((text) -> {
			Assert.state(text.isEmpty(), text);
			return text;
		}).reason()).startsWith("java.lang.IllegalStateException" + HERE);
	}

	@Test
	void aRefusalKeepsItsMessageAsItsReasonAndTheErrorAddsTheFrame() {
		Function<String, Object> refuse = (text) -> {
			throw new InvalidRowException("No price");
		};
		assertThat(letterOf(refuse).reason()).isEqualTo("No price");
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network(refuse)::execute)
			.withMessageContaining("No price, thrown" + HERE);
	}

	@Test
	void aHugeMessageADeepStackAndManyCausesGiveABoundedTraceWithTheRootCause() {
		DeadLetter letter = letterOf((text) -> wrapAtDepth(40));
		assertThat(letter.message()).hasSizeLessThanOrEqualTo(1000).endsWith("😀...");
		assertThat(letter.stackTrace()).hasSizeLessThanOrEqualTo(8000).contains("Caused by: java.lang.NumberFormat");
		assertThat(letter.reason()).contains("caused by java.lang.NumberFormatException" + HERE + "parse(");
	}

	@Test
	void aDestinationThatRefusesALetterWithItsTraceGetsItWithout() {
		List<DeadLetter> letters = new ArrayList<>();
		network(ExplainedFailureTests::parse)
			.onError(ErrorPolicy.deadLetter(Destination.<DeadLetter>ofBatches((batch) -> {
				Assert.isTrue(batch.stream().allMatch((letter) -> letter.stackTrace() == null), "Too long");
				letters.addAll(batch);
			})))
			.execute();
		assertThat(letters).singleElement().satisfies((letter) -> assertThat(letter.reason()).contains(HERE));
	}

	private static Object parse(String text) {
		return Integer.parseInt(text);
	}

	private static Object wrapAtDepth(int depth) {
		try {
			return (depth == 0) ? parse("x") : wrapAtDepth(depth - 1);
		}
		catch (RuntimeException ex) {
			throw (depth % 4 == 0) ? new IllegalStateException("😀".repeat(100_000), ex) : ex;
		}
	}

	private static DeadLetter letterOf(Function<String, Object> step) {
		MemoryDestination<DeadLetter> letters = new MemoryDestination<>();
		network(step).onError(ErrorPolicy.deadLetter(letters)).execute();
		return letters.rows().get(0);
	}

	private static Network network(Function<String, Object> step) {
		return MemorySource.of(List.of("secret")).map(step).linkTo(Destination.discard());
	}

}
