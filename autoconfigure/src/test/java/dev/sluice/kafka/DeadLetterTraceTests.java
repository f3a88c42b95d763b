package dev.sluice.kafka;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.support.KafkaHeaders;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;

class DeadLetterTraceTests extends BrokerTests {

	@Test
	void aLetterHasTheMessageAndTheTraceInSpringKafkasHeaders() {
		String topic = topicOf(1, 3);
		source(topic).build().map(failingOn(1)).linkTo(this.memory).onError(ErrorPolicy.deadLetter()).execute();
		ConsumerRecord<byte[], byte[]> letter = this.kafka.read(topic + "-dlt").get(0);
		assertThat(header(letter, KafkaHeaders.DLT_EXCEPTION_FQCN)).isEqualTo("java.lang.IllegalArgumentException");
		assertThat(header(letter, KafkaHeaders.DLT_EXCEPTION_MESSAGE)).isEqualTo("card 4111-1");
		assertThat(header(letter, KafkaHeaders.DLT_EXCEPTION_STACKTRACE))
			.startsWith("java.lang.IllegalArgumentException: card 4111-1\n\tat dev.sluice.kafka.BrokerTests.");
		assertThat(header(letter, "kafka_dlt-sluice-reason")).contains("BrokerTests.java:").doesNotContain("4111");
	}

	@Test
	void aLetterOfSpringKafkasIsListedWithAReasonThatHasNoData() {
		String topic = topicOf(1, 1);
		this.kafka.topic(topic + "-dlt", 1, Map.of());
		DefaultKafkaProducerFactory<byte[], byte[]> producers = new DefaultKafkaProducerFactory<>(this.kafka.config(),
				new ByteArraySerializer(), new ByteArraySerializer());
		try {
			new DeadLetterPublishingRecoverer(new KafkaTemplate<>(producers)).accept(this.kafka.read(topic).get(0),
					new IllegalStateException("card 4111"));
		}
		finally {
			producers.destroy();
		}
		assertThat(source(topic).build().linkTo(this.memory).deadLetters()).singleElement()
			.extracting(DeadLetter::reason, DeadLetter::message)
			.containsExactly("java.lang.IllegalStateException", "card 4111");
	}

	@Test
	void aTableWhoseColumnIsTooShortForTheTraceStillGetsTheLetter() {
		DataSource database = new DriverManagerDataSource("jdbc:h2:mem:" + this.group + ";DB_CLOSE_DELAY=-1");
		JdbcTemplate jdbc = new JdbcTemplate(database);
		jdbc.execute("create table letters (reason varchar(255), stack_trace varchar(255))");
		source(topicOf(1, 4)).build()
			.map((row) -> (row.n() == 2) ? refuseAtLength(row) : failingOn(0).apply(row))
			.linkTo(Destination.discard())
			.onError(ErrorPolicy
				.deadLetter(JdbcDestination.<DeadLetter>builder(database).table("letters").insertOnly(true).build()))
			.execute();
		assertThat(jdbc.queryForList("select reason from letters", String.class)).hasSize(2).contains("refused");
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void theTraceGivesWayToTheTopicsSizeLimit(boolean transactional) {
		String topic = this.kafka.topic(1);
		this.kafka.topic(topic + "-dlt", 1, Map.of("max.message.bytes", "4000"));
		List<String> values = IntStream.range(0, 36).mapToObj((n) -> new Row(n).json() + " ".repeat(n * 100)).toList();
		this.kafka.write(topic, values);
		source(topic).build()
			.map(DeadLetterTraceTests::refuseAtLength)
			.linkTo(destination(this.kafka.topic(1)).transactional(transactional).build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(this.kafka.values(topic + "-dlt")).isEqualTo(values);
		List<ConsumerRecord<byte[], byte[]>> letters = this.kafka.read(topic + "-dlt");
		assertThat(header(letters.get(0), KafkaHeaders.DLT_EXCEPTION_STACKTRACE)).contains("refuseAtLength");
		assertThat(letters).allSatisfy(
				(letter) -> assertThat(header(letter, KafkaHeaders.DLT_EXCEPTION_STACKTRACE)).doesNotContain("\uFFFD"));
		assertThat(header(letters.get(35), KafkaHeaders.DLT_EXCEPTION_MESSAGE)).startsWith("refused");
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aLetterThatBreaksALimitWhichTheLoginMayNotSeeIsWrittenWithoutItsTrace(boolean transactional) {
		TestCluster secured = TestCluster.other();
		String user = TestCluster.newUser();
		String in = secured.topic(1);
		String out = secured.topic(1);
		secured.topic(in + "-dlt", 1, Map.of("max.message.bytes", "700"));
		secured.write(in, Row.json(0, 3));
		secured.allow(user, ResourceType.TOPIC, in, AclOperation.READ);
		secured.allow(user, ResourceType.GROUP, this.group, AclOperation.READ);
		secured.allow(user, ResourceType.TOPIC, out, AclOperation.WRITE);
		secured.allow(user, ResourceType.TOPIC, in + "-dlt", AclOperation.WRITE);
		secured.allow(user, ResourceType.TRANSACTIONAL_ID, user, AclOperation.WRITE);
		Map<String, Object> login = TestCluster.otherLogin(user, "secret");
		KafkaDestination.Builder<Row> destination = destination(out).config(login);
		if (transactional) {
			destination.config(Map.of("transactional.id", user)).transactional(true);
		}
		source(in).config(login)
			.build()
			.map((row) -> (row.n() == 1) ? refuseAtLength(row) : row)
			.linkTo(destination.build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(secured.values(in + "-dlt")).isEqualTo(Row.json(1, 2));
		assertThat(secured.values(out)).hasSize(2);
	}

	private static Row refuseAtLength(Row row) {
		throw new InvalidRowException("refused", new IllegalStateException("é".repeat(5000) + row));
	}

	private static String header(ConsumerRecord<byte[], byte[]> letter, String name) {
		Header header = letter.headers().lastHeader(name);
		return (header != null) ? TestCluster.text(header.value()) : "";
	}

}
