package dev.sluice.serde;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import static dev.sluice.serde.TestMapper.bytes;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A row with anything in it that is not on the direct codec's list goes to the mapper,
 * whole and once.
 */
class UnlistedClassesTests {

	static Stream<TestMapper> mappers() {
		return Stream.concat(Jackson2Mappers.usual().limit(1), Jackson3Mappers.usual().limit(1));
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void aValueThatCanBeUsedOnlyOnceIsWrittenInFull(TestMapper mapper) {
		for (int i = 0; i < 3; i++) {
			mapper.assertWritesAlike(() -> new Lazy(1, List.of("a", "b").iterator()));
		}
		assertThat(mapper.mapping().codec(Lazy.class).write(new Lazy(1, List.of("a").iterator()))).asString()
			.contains("[\"a\"]");
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void aGetterThatDoesMoreThanReturnAFieldIsCalledOnce(TestMapper mapper) {
		for (int i = 0; i < 3; i++) {
			mapper.assertWritesAlike(() -> new Holder(new Counting(), "\ud800"));
			mapper.assertWritesAlike(() -> new Parent(List.of(new Base(), new Counting())));
			mapper.assertWritesAlike(() -> new Sequence(Double.NaN));
		}
		assertThat(mapper.writesDirectly(Parent.class)).isTrue();
		assertThat(List.<Class<?>>of(Holder.class, Counting.class, Copying.class)).noneMatch(mapper::writesDirectly)
			.allMatch(mapper::readsDirectly);
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void anObjectWithAnIdentityIsWrittenOnceInEveryRecord(TestMapper mapper) {
		Shared shared = new Shared();
		for (int i = 0; i < 3; i++) {
			mapper.assertWritesAlike(() -> new Twice(shared, shared));
			mapper.assertWritesAlike(() -> new Parent(List.of(shared, shared)));
		}
		mapper.assertReadsAlike(Twice.class, bytes("{\"first\":{\"@id\":1},\"second\":1}"));
	}

	@ParameterizedTest
	@MethodSource("mappers")
	@SuppressWarnings("unchecked") // The heap is polluted on purpose.
	void aValueOfAnotherClassThanTheDeclaredOneIsTheMappersToWrite(TestMapper mapper) {
		Base cyclic = new Base();
		cyclic.next = cyclic;
		for (Object list : List.of(new Joined(), List.of(1.5), List.of(Map.of("a", 1)), List.of(cyclic))) {
			mapper.assertWritesAlike(() -> new Parent((List<Base>) list));
			mapper.assertWritesAlike(
					() -> new Counts((List<Integer>) list, Collections.singletonMap(null, DayOfWeek.MONDAY)));
			mapper.assertWritesAlike(() -> new Counts((List<Integer>) list, Map.of()));
		}
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void oneUnlistedAnnotationOrTypeAnywhereSendsTheWholeRowToTheMapper(TestMapper mapper) {
		assertThat(List.<Class<?>>of(Twice.class, Lazy.class, Formatted.class, Deep.class, Coded.class, Meta.class))
			.noneMatch(mapper::readsDirectly)
			.noneMatch(mapper::writesDirectly);
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void anEnumHasTheMappersTexts(TestMapper mapper) {
		for (Size size : Size.values()) {
			mapper.assertWritesAlike(() -> new Sized(size));
		}
		for (String text : List.of("s", "SMALL", "small", "LARGE", "big", "large", "0", "")) {
			mapper.assertReadsAlike(Sized.class, bytes("{\"size\":\"" + text + "\"}"));
		}
		assertThat(mapper.readsDirectly(Sized.class) && mapper.writesDirectly(Sized.class)).isTrue();
	}

	@ParameterizedTest
	@MethodSource("mappers")
	void whatTheMapperRefusesInAnUnknownPropertyIsRefused(TestMapper mapper) {
		for (String value : List.of("{\"\\ud800\":1}", "[{\"a\\udc00\":1}]", "1".repeat(1001),
				"[1." + "0".repeat(1001) + "]", "1e99999999999", "{\"" + "n".repeat(50_001) + "\":1}",
				"[".repeat(1001) + "]".repeat(1001))) {
			mapper.assertReadsAlike(Sized.class, bytes("{\"unknown\":" + value + ",\"size\":\"s\"}"));
			mapper.assertReadsAlike(Counts.class, bytes("{\"days\":" + value.replace(":1", ":null") + "}"));
		}
	}

	record Lazy(int id, Iterator<String> lines) {

	}

	static class Base {

		public Base next;

		private int number;

		public int getNumber() {
			return this.number;
		}

		@Override
		public String toString() {
			return "base";
		}

	}

	static class Counting extends Base {

		private int calls;

		@Override
		public int getNumber() {
			return ++this.calls;
		}

	}

	record Holder(Counting counting, String text) {

	}

	record Parent(List<Base> children) {

	}

	record Copying(List<String> lines) {

		@Override
		public List<String> lines() {
			return List.copyOf(this.lines);
		}

	}

	static class Sequence {

		public double ratio;

		private long next;

		Sequence(double ratio) {
			this.ratio = ratio;
		}

		public long getNext() {
			return this.next++;
		}

	}

	@JsonIdentityInfo(generator = ObjectIdGenerators.IntSequenceGenerator.class)
	static class Shared extends Base {

	}

	record Twice(Shared first, Shared second) {

	}

	record Counts(List<Integer> counts, Map<String, DayOfWeek> days) {

	}

	static final class Joined extends ArrayList<Base> {

		@JsonValue
		String asJson() {
			return "joined";
		}

	}

	record Formatted(@JsonFormat(shape = JsonFormat.Shape.STRING) long id) {

	}

	record Deep(Map<String, List<Formatted>> all) {

	}

	enum Code {

		A;

		@JsonValue
		int code() {
			return 1;
		}

	}

	record Coded(Code code) {

	}

	@Retention(RetentionPolicy.RUNTIME)
	@JacksonAnnotationsInside
	@JsonIgnore
	@interface Hidden {

	}

	record Meta(@Hidden String card, int id) {

	}

	enum Size {

		@JsonProperty("s")
		SMALL,

		LARGE {
			@Override
			public String toString() {
				return "big";
			}
		}

	}

	record Sized(Size size) {

	}

}
