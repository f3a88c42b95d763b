package dev.sluice.kafka.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Header;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.TestCluster.text;
import static org.assertj.core.api.Assertions.assertThat;

class TableRowsTests {

	private final TableRows rows = new TableRows(Long.MAX_VALUE);

	private void put(String key, String value) {
		this.rows.put(bytes(key), TableRow.of(0, 0, 0, bytes(key), bytes(value), List.of()));
	}

	private String get(String key) {
		byte[] row = this.rows.find(bytes(key));
		return (row != null) ? text(TableRow.value(row)) : null;
	}

	@ParameterizedTest
	@ValueSource(ints = { 5, 11, 100, 20_000 })
	void holdsWhatAMapWouldAndFreesAllThatIsDeleted(int keys) {
		Random random = new Random(keys);
		Map<String, String> expected = new HashMap<>();
		for (int i = 0; i < 100_000; i++) {
			String key = "k" + random.nextInt(keys);
			assertThat(get(key)).isEqualTo(expected.get(key));
			String value = (random.nextInt(3) == 0) ? null : "v".repeat(random.nextInt(4));
			put(key, value);
			expected.compute(key, (same, old) -> value);
			if (random.nextInt(10) == 0) {
				this.rows.forgetDeletes(this.rows.deletesRead() - random.nextInt(3));
				assertThat(this.rows.size().rows()).isEqualTo(expected.size());
			}
		}
		expected.keySet().forEach((key) -> put(key, null));
		this.rows.forgetDeletes(this.rows.deletesRead());
		assertThat(this.rows.size()).isEqualTo(new TableRows.Size(0, 0));
	}

	@Test
	void aReaderFindsItsKeysWhileOthersAreAddedAndRemoved() {
		for (int n = 0; n < 100; n++) {
			put("kept" + n, "v" + n);
		}
		CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
			for (int n = 0; n < 300_000; n++) {
				put("k" + n, "v");
				put("k" + n / 2, null);
				this.rows.forgetDeletes(this.rows.deletesRead());
			}
		});
		for (int n = 0; !writer.isDone(); n = (n + 1) % 100) {
			assertThat(get("kept" + n)).isEqualTo("v" + n);
		}
		writer.join();
	}

	@Test
	void aRowGivesBackAllOfItsRecord() {
		byte[] row = TableRow.of(3, 1L << 40, -1, bytes("é"), bytes("{}"),
				List.of(Header.of("ü", "x"), new Header("none", null), Header.of("", "")));
		assertThat(List.of(TableRow.partition(row), TableRow.offset(row), TableRow.timestamp(row),
				text(TableRow.key(row)), text(TableRow.value(row))))
			.containsExactly(3, 1L << 40, -1L, "é", "{}");
		assertThat(TableRow.headers(row)).extracting((header) -> header.name() + "=" + header.text())
			.containsExactly("ü=x", "none=null", "=");
	}

}
