package dev.sluice.autoconfigure;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.internal.DirectCodec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The mappers that Spring Boot sets up, of Jackson 3 ({@code spring.jackson}) and of
 * Jackson 2 ({@code spring.jackson2}).
 */
class ApplicationMapperTests {

	private static final byte[] FRACTION = "{\"count\":7.9}".getBytes(StandardCharsets.UTF_8);

	private static final byte[] TIME = "{\"at\":\"2026-01-01T00:30:00+02:00\"}".getBytes(StandardCharsets.UTF_8);

	@ParameterizedTest
	@CsvSource({ "jackson, locale=en", "jackson, property-naming-strategy=SNAKE_CASE",
			"jackson, default-property-inclusion=non_empty", "jackson, use-jackson2-defaults=true",
			"jackson2, locale=en", "jackson2, property-naming-strategy=SNAKE_CASE",
			"jackson2, default-property-inclusion=non_null" })
	void bootsMapperIsOnTheDirectPath(String jackson, String property) {
		withMapping(boot(jackson, property).withBean(JacksonModule.class,
				() -> new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance)), (mapping) -> {
					assertThat(mapping).isNotSameAs(JsonMapping.standard());
					assertThat(List.of(Order.class, Payment.class))
						.allSatisfy((type) -> assertThat(mapping.codec(type)).isInstanceOfSatisfying(DirectCodec.class,
								(codec) -> assertThat(List.of(codec.readsDirectly(), codec.writesDirectly()))
									.containsOnly(true)));
				});
	}

	@ParameterizedTest
	@ValueSource(strings = { "jackson", "jackson2" })
	void byDefaultAFractionIsRefusedAndATimeKeepsItsOffset(String jackson) {
		withMapping(boot(jackson, "locale=en"), (mapping) -> {
			JsonCodec<Visit> codec = mapping.codec(Visit.class);
			assertThatExceptionOfType(JsonException.class).isThrownBy(() -> codec.read(FRACTION))
				.withMessageContaining("fraction");
			assertThat(codec.read(TIME).at()).hasToString("2026-01-01T00:30+02:00");
		});
	}

	@ParameterizedTest
	@CsvSource({ "jackson, datatype.datetime", "jackson2, deserialization" })
	void aFeatureThatTheApplicationSetsIsFollowed(String jackson, String dates) {
		withMapping(boot(jackson, "deserialization.accept-float-as-int=true"),
				(mapping) -> assertThat(mapping.codec(Visit.class).read(FRACTION).count()).isEqualTo(7));
		withMapping(boot(jackson, dates + ".adjust-dates-to-context-time-zone=true"),
				(mapping) -> assertThat(mapping.codec(Visit.class).read(TIME).at()).hasToString("2025-12-31T22:30Z"));
	}

	@Test
	void aCustomizerCanSetTheFeatureToo() {
		withMapping(
				boot("jackson", "locale=en").withBean(JsonMapperBuilderCustomizer.class,
						() -> (builder) -> builder.enable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)),
				(mapping) -> assertThat(mapping.codec(Visit.class).read(FRACTION).count()).isEqualTo(7));
	}

	@SuppressWarnings("removal") // Boot has deprecated its support for Jackson 2.
	private static ApplicationContextRunner boot(String jackson, String property) {
		return new ApplicationContextRunner().withPropertyValues("spring." + jackson + "." + property)
			.withConfiguration(AutoConfigurations.of(jackson.equals("jackson") ? JacksonAutoConfiguration.class
					: org.springframework.boot.jackson2.autoconfigure.Jackson2AutoConfiguration.class));
	}

	private static void withMapping(ApplicationContextRunner runner, Consumer<JsonMapping> check) {
		runner.run((context) -> check.accept(ApplicationMapper.find(context.getBeanFactory())));
	}

	record Visit(Integer count, OffsetDateTime at) {

	}

	// These have the same components as the benchmarks' rows.

	record Order(long id, String customer, String placedAt, String status, String currency, BigDecimal total,
			Address address, List<Line> lines) {

	}

	record Address(String street, String city, String country) {

	}

	record Line(String sku, int quantity, BigDecimal price) {

	}

	record Payment(UUID id, String customer, Instant paidAt, LocalDate dueOn, double rate, String note,
			Map<String, String> labels) {

	}

}
