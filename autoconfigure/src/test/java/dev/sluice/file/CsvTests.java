package dev.sluice.file;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.TestCluster;

import static dev.sluice.file.TestFiles.read;
import static dev.sluice.file.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * CSV as people save it.
 */
class CsvTests {

	private static final List<Item> ITEMS = List.of(new Item(1, "Ann"), new Item(2, "Bob"));

	@TempDir
	Path folder;

	private <T> FileSource.Builder<T> source(Class<T> type, String content) throws IOException {
		return FileSource.builder(type).path(write(this.folder.resolve("in.csv"), content));
	}

	@ParameterizedTest
	@ValueSource(strings = { "itemId,name\n1,Ann\n2,Bob", "itemId;name\r\n1;Ann\r\n2;Bob\r\n",
			"itemId\tname\r1\tAnn\r2\tBob\r", "\uFEFFsep=;\nitemId;name\n1;Ann\n2;Bob\n",
			"\uFEFF\"itemId\",\"name\"\n\"1\",\"Ann\"\n\n,\n \n\"2\",\"Bob\"\n",
			"Items of March\n\nitemId,name\n1,Ann\n2,Bob\n", "Items,,,\n,,,\nitemId,name,,\n1,Ann,,\n2,Bob,,\n",
			"itemId, name\n1, Ann\n2, Bob\n", "itemId,name\n1,Ann,\n\uFEFFitemId,name\n2,Bob,\n" })
	void aFileGivesTheCleanRowsHoweverItWasSaved(String content) throws IOException {
		assertThat(read(source(Item.class, content))).isEqualTo(ITEMS);
		assertThat(read(source(String.class, content))).containsExactly("{\"itemId\":\"1\",\"name\":\"Ann\"}",
				"{\"itemId\":\"2\",\"name\":\"Bob\"}");
	}

	@ParameterizedTest
	@ValueSource(strings = { "NAME,Item ID\nAnn,1\nBob,2\n", "x,item_id,x, name \n,1,,Ann\n,2,,Bob\n",
			"Made by,Eve\nArtikel,Name\n1,Ann\n2,Bob\n" })
	void headersMatchWhateverTheirSpellingAndOrder(String content) throws IOException {
		assertThat(read(source(Item.class, content))).isEqualTo(ITEMS);
		assertThat(read(source(Item.class, content).mapping(
				JsonMapping.of(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)))))
			.isEqualTo(ITEMS);
	}

	@Test
	void onlyWhatCannotBeAHeaderIsPassedOverForDynamicRows() throws IOException {
		assertThat(read(source(String.class, "Order,,Money,\na,b,c,d\n1,2,3,4\n")))
			.containsExactly("{\"a\":\"1\",\"b\":\"2\",\"c\":\"3\",\"d\":\"4\"}");
		assertThat(read(source(String.class, ",a\nx,y\n"))).containsExactly("{\"column1\":\"x\",\"a\":\"y\"}");
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(() -> read(source(String.class, "price\n1,5\n2,5\n").separator(',')))
			.withMessageContainingAll("line 2", "must be in quotes");
	}

	@Test
	void aMissingColumnIsAnErrorUnlessItIsOptional() throws IOException {
		FileSource.Builder<Item> source = source(Item.class, "itemId\n1\n");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
			.withMessageContainingAll("no column for name of Item", "optionalColumns");
		assertThat(read(source.optionalColumns("name"))).containsExactly(new Item(1, null));
	}

	@Test
	void aFileWithoutAHeaderNeedsItsColumnsNamed() throws IOException {
		FileSource.Builder<Item> source = source(Item.class, "1;Ann\n2;Bob\n");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
			.withMessageContaining("columns option");
		assertThat(read(source.columns("itemId", "name"))).isEqualTo(ITEMS);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			amount | 1.234,50               | 1234.50
			amount | 1,234.50               | 1234.50
			amount | 1 234 567,5            | 1234567.5
			amount | +007                   | 7
			amount | 0,125                  | 0.125
			amount | .5                     | 0.5
			amount | 1,234                  | locale option
			amount | 1.234                  | locale option
			amount | 1,23,4                 | separators
			amount | 12 EUR                 | not a number
			count  | 1.23457E+11            | exponent
			count  | 7,5                    | Column 1 (count)
			paid   | TRUE                   | true
			paid   | no                     | false
			paid   | maybe                  | not true, false
			day    | 4.3.2026               | 2026-03-04
			day    | 2026/03/04             | 2026-03-04
			day    | 4 Mar 2026             | 2026-03-04
			day    | March 4, 2026          | 2026-03-04
			day    | 25/03/2026             | 2026-03-25
			day    | 03/04/2026             | dateFormat option
			day    | 4.3.26                 | four digits
			day    | 31.2.2026              | does not exist
			day    | 46085                  | dateFormat option
			local  | 4.3.2026 1:05 PM       | 2026-03-04T13:05
			at     | 2026-03-04 05:06:07+02 | 2026-03-04T03:06:07Z
			at     | 2026-03-04 05:06       | zone option
			state  | open                   | OPEN
			tags   | [1],"paid":true        | Column 1 (tags)
			""")
	void aCellGivesItsValueOrNamesTheCause(String column, String cell, String expected) throws IOException {
		MemoryDestination<Cells> rows = new MemoryDestination<>();
		Throwable failure = catchThrowable(
				source(Cells.class, column + ";other\n" + cell + ";\n").build().linkTo(rows)::execute);
		if (failure == null) {
			assertThat(rows.rows().get(0).toString())
				.containsPattern(column + "=" + Pattern.quote(expected) + "[,\\]]");
		}
		else {
			assertThat(failure).isInstanceOf(BadRecordException.class)
				.hasMessageContainingAll("in.csv, line 2", "Column 1", expected);
			assertThat(Failures.causes(failure).toString().replace(this.folder.toString(), "")).doesNotContain(cell);
		}
	}

	@Test
	void optionsSettleWhatIsAmbiguous() throws IOException {
		Cells row = read(
				source(Cells.class, "amount;day;at\n1.234;03/04/2026;03/04/2026 12:00\n").locale(Locale.GERMANY)
					.dateFormat("dd/MM/yyyy[ HH:mm]")
					.zone(ZoneId.of("Europe/Berlin")))
			.get(0);
		assertThat(row.amount()).isEqualTo("1234");
		assertThat(row.day()).isEqualTo("2026-04-03");
		assertThat(row.at()).isEqualTo("2026-04-03T10:00:00Z");
	}

	@Test
	void eachBadLineIsOneDeadLetterWithItsOwnText() throws IOException {
		MemoryDestination<DeadLetter> letters = new MemoryDestination<>();
		MemoryDestination<Item> rows = new MemoryDestination<>();
		source(Item.class,
				"itemId,name\r\n3,\"a\"b\r\n4\r\n5,a,b\r\n,c\r\n6,\"open\r\n1,\"Ann\"\r\n7,\"open\r\n2,Bob\r\n")
			.build()
			.linkTo(rows)
			.onError(ErrorPolicy.deadLetter(letters))
			.execute();
		assertThat(rows.rows()).isEqualTo(ITEMS);
		assertThat(letters.rows())
			.extracting((letter) -> letter.origin().offset() + " " + TestCluster.text(letter.value()))
			.containsExactly("2 3,\"a\"b", "3 4", "4 5,a,b", "5 ,c", "6 6,\"open", "8 7,\"open");
	}

	@Test
	void bytesThatDoNotFitTheCharsetNameTheOption() throws IOException {
		for (String name : List.of("windows-1252", "UTF-16", "UTF-16LE")) {
			Charset charset = Charset.forName(name);
			FileSource.Builder<Item> source = FileSource.builder(Item.class)
				.path(write(this.folder.resolve("in.csv"), "itemId,name\n1,Zoë\n".getBytes(charset)));
			assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
				.withMessageContaining("charset option");
			assertThat(read(source.charset(charset))).containsExactly(new Item(1, "Zoë"));
		}
	}

	@Test
	void aRecordPastTheLimitIsRefused() throws IOException {
		for (String endless : List.of("x".repeat(5 << 20), "\"" + "line\n".repeat(1 << 20))) {
			FileSource.Builder<Item> source = source(Item.class, "itemId,name\n1," + endless);
			assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
				.withMessageContainingAll("line 2", "limit");
		}
	}

	@Test
	void anyTextSurvivesTheRoundTripWhereverTheBuffersEnd() {
		Random random = new Random(17);
		List<String> pieces = List.of("\"", ",", ";", "\r", "\n", "\r\n", "\\", " ", "ż", "😀", "x".repeat(1000));
		List<Item> items = IntStream.range(0, 2000)
			.mapToObj((n) -> new Item(n,
					"a" + random.ints(random.nextInt(25), 0, pieces.size())
						.mapToObj(pieces::get)
						.collect(Collectors.joining())))
			.toList();
		MemorySource.of(items)
			.linkTo(FileDestination.builder(Item.class).directory(this.folder).format(FileFormat.CSV).build())
			.execute();
		assertThat(read(FileSource.builder(Item.class).path(this.folder).settleTime(Duration.ZERO)).equals(items))
			.isTrue();
	}

	record Item(@JsonAlias("Artikel") long itemId, String name) {

		public boolean isNamed() {
			return this.name != null;
		}

	}

	enum Status {

		OPEN

	}

	record Cells(@Nullable BigDecimal amount, @Nullable Long count, @Nullable Boolean paid, @Nullable LocalDate day,
			@Nullable LocalDateTime local, @Nullable Instant at, @Nullable Status state, @Nullable List<Integer> tags) {
	}

}
