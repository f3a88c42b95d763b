package dev.sluice.autoconfigure.streams;

import java.nio.file.Path;
import java.util.List;

import javax.sql.DataSource;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileSource;
import dev.sluice.flow.Source;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.jdbc.Outbox;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.Row;

import static dev.sluice.autoconfigure.Apps.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Declarations of queries, tables and files, and the mistakes in them that stop start-up.
 */
@Execution(ExecutionMode.CONCURRENT)
class ConnectorDeclarationTests {

	private static final String YAML = """
			sluice:
			  stream-defaults.auto-start: false
			  sources:
			    events: { topic: events, group-id: g }
			    partner: { path: in, group-id: import, type: dev.sluice.testing.Row }
			    orders: { query: "select * from orders", order-by: id, group-id: export, type: dev.sluice.testing.Row }
			  destinations:
			    copies: { topic: events }
			    order-table: { table: orders, type: dev.sluice.testing.Row }
			    exports: { directory: out, format: csv }
			  streams:
			    load: { source: partner, destination: order-table }
			""";

	@TempDir
	Path folder;

	@Test
	void eachKindIsInjectedByItsTypeOrItsNameAndOpensNothing() {
		app().withBean(Injected.class).run((context) -> {
			Injected beans = context.getBean(Injected.class);
			assertThat(beans.files()).isSameAs(context.getBean("partner"));
			assertThat(beans.query()).isSameAs(context.getBean("orders")).isSameAs(beans.orders());
			assertThat(beans.table()).isSameAs(context.getBean("orderTable"));
			assertThat(beans.folder()).isSameAs(context.getBean("exports"));
			assertThat(context).doesNotHaveBean(Outbox.class);
			assertThat(Path.of("out")).doesNotExist();
		});
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					sources.partner.topic=a | sluice.sources.partner has both topic and path. Keep one
					sources.events.topic-pattern=a.* | sluice.sources.events has both topic and topic-pattern
					sources.events.topic=;sources.events.topic-pattern=*.orders | sluice.sources.events.topic-pattern is not valid
					destinations.exports.table=a | has both table and directory
					sources.more.glob=*.csv | sluice.sources.more.path is missing. Set one of topic, query, path
					sources.partner.order-by=id | order-by applies to a query, but this entry has a path. Remove it. A path takes charset,
					destinations.order-table.format=csv | format applies to a topic or directory, but this entry has a table
					destinations.exports.properties.acks=1 | properties applies to a topic
					sources.partner.format=avro | sluice.sources.partner.format is not valid: the formats of files are csv, json and json-lines
					destinations.exports.max-file-rows=0 | sluice.destinations.exports.max-file-rows is not valid
					sources.orders.order-by= | sluice.sources.orders is not valid
					sources.orders.data-source=other | 'other', which is unknown. Set sluice.sources.orders.data-source to one of [dataSource]
					streams.load.source=partners | 'partners', which is unknown. Declare it under sluice.sources, or set sluice.streams.load.source to one of [events, orders, partner]
					streams.load.destination=partner | the destination 'partner', which is unknown
					streams.load.input-topic=a | both an input-topic and a source
					streams.more.source=events | its output-topic is missing
					streams.load.group-id=a | Remove sluice.streams.load.group-id, and set group-id on the source
					streams.load.output-format=avro | Remove sluice.streams.load.output-format, and set format on the destination
					streams.load.on-error=dead-letter | Set sluice.streams.load.dead-letter-destination
					streams.load.dead-letter-destination=exports | would never write to it
					streams.load.on-error=dead-letter;streams.load.dead-letter-destination=exports | the type dev.sluice.flow.DeadLetter
					sources.partner.group-id= | each start would repeat all of its rows
					streams.more.source=partner;streams.more.destination=exports | has the same source as stream
					streams.more.source=events;streams.more.destination=copies | would go round for ever
					streams.load.destination=exports;destinations.exports.directory=./in | writes to the folder that it reads
					streams.load.processors[0].generator=route;streams.load.processors[0].topic=t;streams.load.processors[0].field=n;streams.load.processors[0].exists=true | its destination is no topic
					streams.load.processors[0].generator=copy_input;streams.load.processors[1].generator=mask_field;streams.load.processors[1].field=N | the mapper writes N as n
					outbox.enable=true | Did you mean sluice.outbox.enabled?
					""")
	void aMistakeStopsStartUpWithItsFix(String properties, String report) {
		assertRefused(app().withPropertyValues(("sluice." + properties.replace(";", ";sluice.")).split(";")), report);
	}

	@Test
	void anEmptyValueLetsAProfileChangeAnEntrysKind() {
		app()
			.withPropertyValues("sluice.sources.events.topic=", "sluice.sources.events.path=events",
					"sluice.destinations.order-table.table=", "sluice.destinations.order-table.topic=orders")
			.run((context) -> {
				assertThat(context.getBean("events")).isInstanceOf(FileSource.class);
				assertThat(context.getBean("order-table")).isInstanceOf(KafkaDestination.class);
			});
	}

	@Test
	void aDatabaseThatIsMissingOrInDoubtIsNamed() {
		assertRefused(StreamApps.with(this.folder, YAML), "no DataSource bean", "spring.datasource.url");
		assertRefused(StreamApps.with(this.folder, "sluice.outbox.enabled: true"), "sluice.outbox needs a database");
		ApplicationContextRunner two = app().withBean("archive", DataSource.class, DriverManagerDataSource::new);
		assertRefused(two, ".data-source to one of [dataSource, archive]");
		two.withPropertyValues("sluice.sources.orders.data-source=archive",
				"sluice.destinations.order-table.data-source=archive")
			.run((context) -> assertThat(context.getBean("order-table", JdbcDestination.class).resource())
				.isSameAs(context.getBean("archive")));
	}

	@Test
	void withoutSpringJdbcATableOrTheOutboxNamesTheDependency() {
		for (String yaml : List.of(YAML, "sluice.outbox.enabled: true")) {
			assertRefused(
					StreamApps.with(this.folder, yaml).withClassLoader(new FilteredClassLoader(JdbcTemplate.class)),
					"spring-jdbc is not on the class path", "Add spring-boot-starter-jdbc");
		}
	}

	@Test
	void withoutFastCsvOnlyReadingCsvNamesTheDependency() {
		ApplicationContextRunner app = app().withClassLoader(new FilteredClassLoader("de.siegmar"));
		app.run((context) -> assertThat(context).hasNotFailed());
		assertRefused(app.withPropertyValues("sluice.sources.partner.glob=*.csv.gz"), "Add de.siegmar:fastcsv");
	}

	// This data source has no URL, so any connection would fail.
	private ApplicationContextRunner app() {
		return StreamApps.with(this.folder, YAML)
			.withBean("dataSource", DataSource.class, DriverManagerDataSource::new);
	}

	record Injected(FileSource<Row> files, JdbcSource<Row> query, Source<Row> orders, JdbcDestination<Row> table,
			FileDestination<JsonNode> folder) {
	}

}
