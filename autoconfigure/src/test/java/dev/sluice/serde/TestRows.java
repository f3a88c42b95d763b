package dev.sluice.serde;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Classes that are on the direct codec's list, with seeded rows and texts for them.
 */
final class TestRows {

	static final List<Class<?>> CLASSES = List.of(Plain.class, Times.class, Bean.class, Sparse.class);

	private static final List<String> NUMBERS = List.of("0", "-0", "-7", "1.0", "7.9", "-3.00", "2147483647",
			"2147483648", "999999999999999999", "9223372036854775807", "9223372036854775808", "1.10", "-0.001", "-0.0",
			"1e3", "1E-2", "12345678901234567890.5", "0.30000000000000004", "16777217", "9007199254740993", "\"3\"",
			"\"NaN\"");

	private static final List<String> ODD = List.of("null", "\"\"", "\" a \"", "true", "[]", "[null]", "{}",
			"{\"a\":null}", "[\"a\",1]", "\"monday\"", "\"MONDAY\"", "2", "\"\\ud800 \\udc00\\u0000\"",
			"\"ż\\ud83d\\uDE00\\/\\b\\\\\"", "{\"\\ud800\":\"a\"}", "{\"\\udc00\\u0000\":[]}",
			"{\"\\u00e9\\ud83d\\ude00\":\"a\"}", "1".repeat(1001), "[0." + "1".repeat(1001) + "]",
			"{\"" + "n".repeat(50_001) + "\":\"a\"}", "[".repeat(500) + "]".repeat(500), "\"2026-01-02T03:04Z\"",
			"\"2026-02-30\"", "\"2026-01-02T24:00:00Z\"", "\"2026-01-02T03:04:05-00:00\"");

	private static final List<String> NAMES = List.of("someText", "some_text", "count", "COUNT", "c\\u006funt", "id",
			"price", "ratio", "share", "open", "day", "tags", "labels", "series", "children", "bean", "unknown",
			"\\ud800", "at", "zoned");

	private TestRows() {
	}

	static Object row(Class<?> type, Random random) {
		if (type == Sparse.class) {
			return new Sparse(maybe(random, text(random)), maybe(random, labels(random)),
					maybe(random, random.nextInt(2)), maybe(random, pick(random, List.of(), List.of(labels(random)))));
		}
		return (type == Plain.class) ? plain(random, 0) : (type == Times.class) ? times(random) : bean(random);
	}

	private static Plain plain(Random random, int depth) {
		long number = random.nextBoolean() ? random.nextLong() >> random.nextInt(64)
				: BigInteger.TEN.pow(random.nextInt(19)).longValue() - random.nextInt(2);
		return new Plain(maybe(random, text(random)), random.nextInt(3) - 1, maybe(random, number),
				random.nextBoolean(),
				maybe(random, BigDecimal.valueOf(number, pick(random, 0, 2, 2, random.nextInt(12) - 2))),
				fraction(random), maybe(random, (float) fraction(random)),
				maybe(random, pick(random, DayOfWeek.values())),
				maybe(random,
						Stream.generate(() -> maybe(random, text(random)))
							.limit(random.nextInt(3))
							.collect(Collectors.toSet())),
				maybe(random, labels(random)),
				maybe(random, Map.of("a", pick(random, List.<Double>of(), List.of(fraction(random))))),
				Stream.generate(() -> maybe(random, plain(random, depth + 1)))
					.limit((depth < 1) ? random.nextInt(3) : 0)
					.toList(),
				maybe(random, bean(random)));
	}

	private static Map<String, String> labels(Random random) {
		Map<String, String> labels = new LinkedHashMap<>();
		for (int i = random.nextInt(4); i > 0; i--) {
			labels.put((random.nextInt(9) == 0) ? "secret" : text(random), maybe(random, text(random)));
		}
		return labels;
	}

	private static Bean bean(Random random) {
		Bean bean = new Bean();
		bean.id = pick(random, 0, 5, 6);
		bean.setSomeText(maybe(random, text(random)));
		return bean;
	}

	private static Times times(Random random) {
		LocalDate day = LocalDate.ofYearDay(pick(random, 2027, 2027, 2024, 2024, 1969, 1000, 9999, 999),
				pick(random, 1, 365, 1 + random.nextInt(365)));
		int unit = (int) Math.pow(10, random.nextInt(10));
		LocalDateTime local = day.atTime(random.nextInt(24), random.nextInt(60), random.nextInt(2) * random.nextInt(60),
				random.nextInt(1_000_000_000) / unit * unit);
		return new Times(pick(random, new UUID(random.nextLong(), random.nextLong()), new UUID(0, 0)), day, local,
				maybe(random, local.toInstant(ZoneOffset.UTC)));
	}

	static Zoned zoned(Random random) {
		return new Zoned(times(random).local()
			.atOffset(ZoneOffset.ofTotalSeconds(pick(random, 0, 3600, -1800, 20_700, 18 * 3600, 3723))));
	}

	private static double fraction(Random random) {
		return (random.nextInt(40) == 0) ? Double.NaN
				: pick(random, random.nextDouble(), random.nextInt(100_000) / 100.0, Double.parseDouble("2e23"), -0.0,
						0.0, (double) random.nextLong(), random.nextGaussian() * 1e-9);
	}

	static String text(Random random) {
		return Stream
			.generate(() -> (random.nextInt(60) == 0) ? pick(random, "\ud800", "\udc00", "x".repeat(998) + "😀😀")
					: pick(random, "a", "b c", "<", "/", "\"", "\\", "\n", "\u001f", "\u007f", "é", "東", "\u2028", "😀",
							String.valueOf((char) random.nextInt(0xD800))))
			.limit(random.nextInt(4))
			.collect(Collectors.joining());
	}

	/** Changes most texts: adds a member at either end, or replaces one byte. */
	static byte[] disturbed(byte[] json, Random random) {
		String text = TestMapper.text(json);
		String member = "\"" + pick(random, NAMES.toArray()) + "\" : "
				+ pick(random, (random.nextBoolean() ? NUMBERS : ODD).toArray());
		return switch (random.nextInt(6)) {
			case 0 -> TestMapper.bytes("{" + member + ",\r\n" + text.substring(1));
			case 1 -> TestMapper.bytes(text.substring(0, text.length() - 1) + " ," + member + "} ");
			case 2 -> TestMapper.bytes("{\"count\":1,\"open\":true,\"ratio\":0.5,"
				.replaceFirst(member.substring(0, 4).replace("\\", "") + "\\w*\":[^,]*,", "") + member + "}");
			case 3 -> {
				byte[] damaged = json.clone();
				damaged[random.nextInt(json.length)] = (random.nextInt(4) == 0) ? (byte) random.nextInt(256)
						: (byte) "{}[]\",:.-09Zt \\".charAt(random.nextInt(15));
				yield damaged;
			}
			default -> json;
		};
	}

	private static <T> T maybe(Random random, T value) {
		return (random.nextInt(6) == 0) ? null : value;
	}

	@SafeVarargs
	static <T> T pick(Random random, T... choices) {
		return choices[random.nextInt(choices.length)];
	}

	record Plain(String someText, int count, Long id, boolean open, BigDecimal price, double ratio, Float share,
			DayOfWeek day, Set<String> tags, Map<String, String> labels, Map<String, List<Double>> series,
			List<Plain> children, Bean bean) {

	}

	record Times(UUID id, LocalDate day, LocalDateTime local, Instant at) {

	}

	record Zoned(OffsetDateTime zoned) {

	}

	@JsonInclude(value = JsonInclude.Include.NON_EMPTY, content = JsonInclude.Include.NON_NULL)
	@JsonIgnoreProperties(ignoreUnknown = true)
	record Sparse(@JsonProperty("some text") String someText, Map<String, String> labels,
			@JsonInclude(JsonInclude.Include.NON_DEFAULT) Integer count,
			@JsonInclude(content = JsonInclude.Include.NON_EMPTY) Collection<Map<String, String>> series) {

	}

	@JsonInclude(JsonInclude.Include.NON_DEFAULT)
	static class Bean {

		public long id = 5;

		private final List<String> calls = new ArrayList<>();

		private String someText;

		public String getSomeText() {
			return this.someText;
		}

		public void setSomeText(String text) {
			this.someText = text;
			this.calls.add(text);
		}

		public Bean setCount(int count) {
			this.calls.add("count " + count);
			return this;
		}

		@Override
		public String toString() {
			return this.calls + " " + this.id;
		}

	}

}
