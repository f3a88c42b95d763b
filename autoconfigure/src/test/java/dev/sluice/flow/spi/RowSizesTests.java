package dev.sluice.flow.spi;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.junit.jupiter.api.Test;

import dev.sluice.flow.Message;

import static org.assertj.core.api.Assertions.assertThat;

class RowSizesTests {

	@Test
	void textIsFoundWhereverARowHoldsIt() {
		Stream
			.<Function<String, Object>>of((text) -> text, (text) -> List.of(Optional.of(text)),
					(text) -> Map.of("k", new Holder(text)), (text) -> new Object[] { text },
					(text) -> JsonNodeFactory.instance.objectNode().put("k", text),
					(text) -> Message.of(1).withHeader("h", text), StringBuilder::new)
			.forEach((wrap) -> assertThat(RowSizes.of(wrap.apply("x".repeat(100_000)))).isBetween(100_000L, 101_000L));
	}

	@Test
	void aWalkEndsOnCycles() {
		List<Object> list = new ArrayList<>();
		IntStream.range(0, 50).forEach((n) -> list.add(new Holder(list)));
		assertThat(RowSizes.of(list)).isBetween(1000L, 1_000_000L);
	}

	@Test
	void aLargeObjectThatRowsShareCountsForTheFirstAlone() {
		List<String> catalogue = IntStream.range(0, 10_000).mapToObj(String::valueOf).toList();
		assertThat(RowSizes.of(new Holder(catalogue))).isGreaterThan(400_000);
		assertThat(RowSizes.of(new Holder(catalogue))).isLessThan(100);
	}

	@Test
	void aLazyCollectionIsNotLoaded() {
		AtomicBoolean loaded = new AtomicBoolean();
		RowSizes.of(new Holder(new AbstractList<String>() {

			@Override
			public String get(int index) {
				return "x";
			}

			@Override
			public int size() {
				loaded.set(true);
				return 1;
			}

		}));
		assertThat(loaded).isFalse();
	}

	private record Holder(Object value) {
	}

}
