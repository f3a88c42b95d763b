package dev.sluice.jdbc;

import java.util.List;

import org.junit.jupiter.api.Test;

import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Debezium's events, applied to a synced table.
 */
class ChangeEventTests extends SyncTests {

	ChangeEventTests(TestDatabase kind) {
		super(kind);
	}

	@Test
	void eventsAndTheirTombstonesAreAppliedWithOrWithoutTheEnvelope() {
		execute("create table t (id integer primary key, note varchar(40) not null, n integer)");
		sync(table().changeEvents(true),
				List.of(row("{'op':'r','after':{'id':1,'note':'long','n':1}}"),
						row("{'schema':{},'payload':{'op':'c','before':null,'after':{'id':2,'note':'b','n':2}}}"),
						row("{'op':'c','after':{'id':3,'note':'c','n':3}}"),
						row("{'op':'c','after':{'id':4,'note':'d','n':4}}"),
						row("{'op':'u','before':null,'after':{'id':1,'note':'__debezium_unavailable_value','n':9}}"),
						row("{'op':'d','before':{'id':3,'note':'','n':null},'after':null}"), tombstone("{'id':3}"),
						tombstone("{'schema':{'type':'struct'},'payload':{'id':4}}")))
			.execute();
		assertThat(stored()).containsExactly("1 long 9", "2 b 2");
	}

	@Test
	void aTableWithAnotherKeyThanTheSourcesFollowsChangesOfThatKey() {
		execute("create table t (mail varchar(9) primary key, id integer)");
		sync(table().changeEvents(true),
				List.of(row("{'op':'c','after':{'id':1,'mail':'a'}}"), row("{'op':'c','after':{'id':2,'mail':'c'}}"),
						row("{'op':'u','before':{'id':1,'mail':'a'},'after':{'id':1,'mail':'b'}}"),
						row("{'op':'d','before':{'id':2,'mail':'c'}}"), tombstone("{'id':2}")))
			.execute();
		assertThat(stored()).containsExactly("b 1");
	}

	@Test
	void debeziumsDatesAndDecimalsAreDecodedAndAnUnknownUnitIsRefused() {
		execute("create table t (id integer primary key, born date, seen "
				+ choose("timestamp", "datetime(6)", "timestamp") + ", total numeric(9, 2))");
		String schema = "{'fields':[{'field':'after','fields':[{'field':'born','type':'int32','name':'io.debezium.time.Date'},"
				+ "{'field':'seen','type':'int64','name':'io.debezium.time.Timestamp'},{'field':'total','type':'bytes',"
				+ "'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}]}]}";
		keepingBadRecords(sync(table().changeEvents(true), List.of(
				row("{'schema':" + schema
						+ ",'payload':{'op':'c','after':{'id':0,'born':1,'seen':1767323045000,'total':'AMk='}}}"),
				row("{'op':'c','after':{'id':1,'born':1,'seen':1767323045000000,'total':{'scale':2,'value':'AMk='}}}"),
				row("{'op':'c','after':{'id':2,'total':'AMk='}}"),
				row("{'op':'c','after':{'id':3,'seen':1767323045000}}"), row("{'op':'t'}"), row("{'id':4}"))))
			.execute();
		assertThat(
				numbers("select id from t where born = '1970-01-02' and seen = '2026-01-02 03:04:05' and total = 2.01"
						+ " order by id"))
			.containsExactly(0, 1);
		assertThat(reasons()).zipSatisfy(
				List.of("decimal.handling.mode", "time.precision.mode", "truncates", "no known op"),
				(reason, fix) -> assertThat(reason).contains(fix));
	}

}
