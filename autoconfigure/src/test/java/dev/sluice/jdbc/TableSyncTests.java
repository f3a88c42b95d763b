package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import javax.sql.DataSource;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

/**
 * What each setting of a synced table does, and how mistakes are reported.
 */
class TableSyncTests extends SyncTests {

	TableSyncTests(TestDatabase kind) {
		super(kind);
	}

	@Test
	void rowsUpsertTombstonesDeleteAndAnAbsentFieldIsNotANullOne() {
		execute("create table t (id bigint primary key, first_name varchar(20) not null, city varchar(20) default 'Rome')");
		RunResult result = sync(table(),
				List.of(row("{'id':1,'firstName':'Ann'}"), row("{'ID':2,'first-name':'Bob','City':'Oslo','other':1}"),
						row("{'FIRST_NAME':'Cy'}").withKey("3"), row("{'id':4,'firstName':'Di'}"),
						row("{'id':2,'firstName':'Bo'}"), row("{'id':1,'city':null}"), tombstone("4"), tombstone("5")))
			.execute();
		assertThat(stored()).containsExactly("1 Ann null", "2 Bo Oslo", "3 Cy Rome");
		assertThat(result.written()).isEqualTo(8);
	}

	@Test
	void theFieldsAreWhatTheMapperWrites() {
		execute("create table t (id bigint primary key, mail varchar(20), password varchar(20))");
		sync(table(), List.of(Message.of(new Account(1, "a@b", SECRET)), Message.of("{\"id\":2}"),
				Message.of(TestCluster.bytes("{\"id\":3}"))))
			.execute();
		assertThat(stored()).containsExactly("1 a@b null", "2 null null", "3 null null");
	}

	@Test
	void aKeyOfSeveralColumnsComesFromTheRecordsJsonKey() {
		execute("create table t (shop varchar(9) not null, sku integer not null, n integer, unique (shop, sku))");
		keepingBadRecords(sync(table().key("sku", "shop"),
				List.of(row("{'n':1}").withKey("{\"shop\":\"a\",\"sku\":1}"), row("{'shop':'a','sku':2,'n':2}"),
						tombstone("{'Shop':'a','sku':2}"), tombstone(SECRET), row("{'n':3}"))))
			.execute();
		assertThat(stored()).containsExactly("a 1 1");
		assertThat(reasons()).hasSize(2)
			.allSatisfy((reason) -> assertThat(reason).containsIgnoringCase("key column sku"));
	}

	@Test
	void aKeyThatIsNotTextIsRefusedUnlessAFunctionDecodesIt() {
		execute("create table t (id varchar(20) primary key, n integer)", "insert into t values ('255', 0)");
		List<Message<Object>> records = List.of(tombstone("").withKeyBytes(new byte[] { -1 }));
		assertThat(failure(BadRecordException.class, sync(table(), records)::execute)).hasMessageContaining("not text");
		sync(table().column("id", (message) -> message.keyBytes()[0] & 255), records).execute();
		assertThat(stored()).isEmpty();
	}

	@Test
	void aFunctionFillsAColumnAndATombstoneIsSkippedIfItsKeyNeedsTheRow() {
		execute("create table t (id integer primary key, tenant varchar(9), n integer)");
		RunResult result = sync(
				table().column("tenant", (message) -> message.header("tenant"))
					.column("id", (message) -> ((JsonNode) message.value()).get("n")),
				List.of(row("{'n':7,'tenant':'x'}").withHeader("tenant", "acme"), tombstone("7")))
			.execute();
		assertThat(stored()).containsExactly("7 acme 7");
		assertThat(result.skipped()).isEqualTo(1);
	}

	@Test
	void anOlderVersionDoesNotReplaceANewerOne() {
		execute("create table t (id integer primary key, v integer, n integer)", "insert into t values (2, null, 0)");
		RunResult result = keepingBadRecords(
				sync(table().version("v"), List.of(row("{'id':1,'v':5,'n':1}"), row("{'id':1,'v':4,'n':2}"),
						row("{'id':1,'v':5,'n':3}"), row("{'id':2,'v':1,'n':4}"), row("{'id':2,'n':5}"))))
			.execute();
		assertThat(stored()).containsExactly("1 5 3", "2 1 4");
		assertThat(result.skipped()).isEqualTo(1);
		assertThat(reasons()).singleElement().asString().containsIgnoringCase("version column v");
	}

	@Test
	void insertOnlyAddsEveryRowInOrderAndSkipsTombstones() {
		execute("create table t (id integer "
				+ choose("generated always as identity", "auto_increment", "generated always as identity")
				+ " primary key, n integer unique)");
		List<Message<Object>> records = new ArrayList<>();
		range(100).forEach((n) -> records.add(row("{'id':null,'n':" + (99 - n) + "}").withKey("1")));
		records.addAll(List.of(row("{'n':5}"), tombstone("1")));
		assertThat(keepingBadRecords(sync(table().insertOnly(true), records)).execute().skipped()).isEqualTo(1);
		assertThat(numbers("select 99 - n from t order by id")).isEqualTo(range(100));
		assertThat(reasons()).singleElement().asString().contains("a duplicate key");
	}

	@Test
	void aClashOnASecondUniqueIndexIsABadRecordAndReplacesNoOtherRow() {
		execute("create table t (id integer primary key, mail varchar(20) unique, n integer)");
		keepingBadRecords(sync(table(),
				List.of(row("{'id':1,'mail':'" + SECRET + "','n':1}"), row("{'id':2,'mail':'" + SECRET + "','n':2}"))))
			.execute();
		assertThat(stored()).containsExactly("1 " + SECRET + " 1");
		assertThat(badRows()).containsExactly(1);
	}

	@Test
	void generatedColumnsAreLeftToTheDatabaseButAnIdentityKeyIsWritten() {
		execute("create table t (id integer "
				+ choose("generated always as identity", "auto_increment", "generated always as identity")
				+ " primary key, n integer, twice integer generated always as (n * 2)" + choose(" stored)", ")", ")"));
		sync(table(), List.of(row("{'id':7,'n':1,'twice':0}"), row("{'id':7,'n':2,'twice':0}"))).execute();
		assertThat(stored()).containsExactly("7 2 4");
	}

	@Test
	void namesAreQuotedAndValuesAreBound() {
		String table = choose("\"", "`", "\"");
		execute("create table ~Order; x~ (~select~ varchar(40) primary key, ~a?'b~~~ varchar(40))".replace("~", table));
		String attack = "'); drop table t; -- \\ \" {,}";
		List<Message<Object>> records = range(40).stream()
			.map((n) -> Message.<Object>of(Map.of("select", attack + n, "a?'b" + table, attack)))
			.toList();
		sync(builder().table("Order; x"), records).execute();
		sync(builder().table("Order; x"), records.subList(0, 2)).execute();
		assertThat(query("select * from ~Order; x~".replace("~", table))).hasSize(40).contains(attack + "0 " + attack);
	}

	@Test
	void aMissingTableColumnOrKeyFailsBeforeAnyRowWithTheFix() {
		execute("create table t (id integer primary key, n integer)", "create table loose (n integer)");
		Map.of(builder().table("nope"), "Table nope does not exist", table().version("v"),
				"no column v, which version(..)", table().key("k"), "no column k, which key(..)",
				table().column("c", (message) -> 1), "no column c, which column(..)", table().key("n"), "add unique",
				builder().table("loose"), "has no primary key")
			.forEach((table, fix) -> assertThat(failure(SluiceException.class, sync(table, List.of())::execute))
				.hasMessageContaining(fix));
	}

	@Test
	void rowsThatFitNoColumnAreRefused() {
		execute("create table t (id integer primary key, a_b integer)");
		keepingBadRecords(sync(table(), List.of(row("[1]"), row("{'op':'c','after':{'id':1}}").withKey("1"),
				row("{'id':1,'aB':1,'a_b':2}"), row("{'id':1}"))))
			.execute();
		assertThat(reasons()).satisfiesExactly((reason) -> assertThat(reason).contains("ARRAY"),
				(reason) -> assertThat(reason).contains("changeEvents(true)"),
				(reason) -> assertThat(reason).contains("Two of the row's fields"));
	}

	@Test
	void settingsThatContradictEachOtherAreRefused() {
		Stream
			.of(table().sql("insert :n"), table().insertOnly(true).version("v"), table().parameters((row) -> row),
					builder().sql("insert :n").key("id"))
			.forEach((builder) -> assertThatIllegalArgumentException().isThrownBy(builder::build));
	}

	@Test
	void anotherDatabaseIsRefusedByName() {
		DatabaseMetaData oracle = ProxyFactory.getProxy(DatabaseMetaData.class, (MethodInterceptor) (call) -> "Oracle");
		DataSource other = new SingleConnectionDataSource(ProxyFactory.getProxy(Connection.class,
				(MethodInterceptor) (call) -> switch (call.getMethod().getName()) {
					case "getMetaData" -> oracle;
					case "isClosed" -> false;
					default -> null;
				}), false);
		assertThat(failure(SluiceException.class, sync(JdbcDestination.builder(other).table("t"), List.of())::execute))
			.hasMessage("table(..) supports PostgreSQL, MySQL, MariaDB and H2, but the database is Oracle.");
	}

	record Account(long id, @JsonProperty("mail") String address, @JsonIgnore String password) {
	}

}
