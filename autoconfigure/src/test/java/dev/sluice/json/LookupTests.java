package dev.sluice.json;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.RunResult;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class LookupTests {

	private static final Map<String, Object> ROWS = Map.of("7", new Customer("Ada", "a@b"), "8", Map.of("name", "Bo"),
			"bad", new byte[] { '{' });

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					lookup, table: t, source_field: id, target_field: c                     | {"id":7}   | {"id":7,"c":{"name":"Ada","email":"a@b"}}
					lookup, table: t, source_field: id, target_field: c                     | {"id":9}   | {"id":9}
					lookup, table: t, source_field: id, target_field: c, on_miss: drop      | {}         | ``
					rename_field, source_field: id, target_field: k ~ lookup, table: t, source_field: k, target_field: k | {"id":8} | {"k":{"name":"Bo"}}
					set_key, field: id ~ lookup, table: t, target_field: c, row_field: name | {"id":"8"} | {"id":"8","c":"Bo"}
					lookup, table: t, source_field: '$[*].id', target_field: '$[*].n', row_field: name | [{"id":9},{"id":8}] | [{"id":9},{"id":8,"n":"Bo"}]
					lookup, table: t, source_field: id, target_field: c ~ filter, field: $.c.name, equals: Ada ~ mask_field, field: $.c.email ~ compute_field, field: id, expression: c.name + id | {"id":7} | {"id":"Ada7","c":{"name":"Ada","email":"****"}}
					""")
	void aRowIsAddedForLaterProcessorsToSee(String processors, String input, String output) {
		assertThat(chain(processors).process(input).orElse("")).isEqualTo(output);
	}

	@ParameterizedTest
	@CsvSource({ "4111, has nothing for the key at id", "bad, Its row in the lookup table t is wrong" })
	void aMissCanFailTheRecordAndSoDoesARowThatIsNoJson(String key, String problem) {
		JsonChain chain = chain("lookup, table: t, source_field: id, target_field: c, on_miss: fail");
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process("{\"id\":\"" + key + "\"}"))
			.withMessageContaining(problem)
			.withMessageNotContaining(key);
	}

	@Test
	void aMaskedPartOfARowCannotBeCopiedFirst() {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(() -> chain(
					"lookup, table: t, target_field: c ~ set_key, field: $.c.email ~ mask_field, field: $.c.email"))
			.withMessageContaining("unmasked, in the key");
	}

	@Test
	void aChainWithoutItsTableIsNoStep() {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(JsonChain.builder().lookup("t", "id", "c").build()::step)
			.withMessageContainingAll("[t]", "withLookup");
	}

	@Test
	void anOutageIsNeitherABadRecordNorAMiss() {
		AtomicInteger calls = new AtomicInteger();
		JsonChain chain = Chains
			.of("split, field: $ ~ lookup, table: t, source_field: $, target_field: $, on_miss: drop")
			.withLookup("t", (key) -> {
				if (key.equals("2") && calls.incrementAndGet() <= 2) {
					throw new OutageException("The table's brokers are away");
				}
				return Optional.of("row " + key);
			});
		MemoryDestination<String> rows = new MemoryDestination<>();
		RunResult result = MemorySource.of(List.of(new int[] { 1, 2 }, new int[] { 3 }))
			.through(chain.step(int[].class, String.class))
			.linkTo(rows)
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(rows.rows()).containsExactly("row 1", "row 2", "row 3");
		assertThat(result.skipped() + result.filtered()).isZero();
	}

	private static JsonChain chain(String processors) {
		return Chains.of("copy_input ~" + processors).withLookup("t", (key) -> Optional.ofNullable(ROWS.get(key)));
	}

	record Customer(String name, String email) {
	}

}
