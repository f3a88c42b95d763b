package dev.sluice.kafka;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

/**
 * Provokes failures with a marker in every payload, key, header and password.
 */
@ExtendWith(OutputCaptureExtension.class)
@Execution(ExecutionMode.SAME_THREAD)
class LeakTests {

	private static final String MARKER = "s3cr3t-marker";

	private final TestCluster kafka = TestCluster.other();

	private final String in = this.kafka.topic(1);

	@Test
	void noLogLineAndNoChainOfCausesHoldsDataOrAPassword(CapturedOutput output) {
		ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(this.in, 0, System.currentTimeMillis() - 600_000,
				TestCluster.bytes(MARKER), TestCluster.bytes("{\"n\":\"" + MARKER + "\"}"));
		record.headers().add(MARKER, TestCluster.bytes(MARKER));
		this.kafka.send(List.of(record));
		String blind = TestCluster.newUser();
		this.kafka.allow(blind, ResourceType.TOPIC, "t-", AclOperation.WRITE);
		List<Network> failing = new ArrayList<>();
		for (Map<String, String> rule : List.of(Map.of("max.message.bytes", "90"),
				Map.of("message.timestamp.before.max.ms", "1000"))) {
			String out = this.kafka.topic(TestCluster.uniqueName(), 1, rule);
			failing.add(source(String.class).build().linkTo(destination(out).transactional(true).build()));
			failing.add(source(String.class).build()
				.linkTo(destination(out).config(TestCluster.otherLogin(blind, "secret")).build()));
		}
		for (String password : List.of(MARKER, "a\"" + MARKER, "a\" " + MARKER + "=",
				"a\"; " + MARKER + " required x=\"", "a\"; x " + MARKER + " x=\"")) {
			failing.add(source(String.class).config(TestCluster.otherLogin(password))
				.build()
				.linkTo(Destination.<String>discard()));
			failing.add(source(String.class).build()
				.linkTo(destination(this.in).config(TestCluster.otherLogin(password)).build()));
			failing.add(source(String.class).build()
				.linkTo(destination(this.in).clusterId("pinned").config(TestCluster.otherLogin(password)).build()));
		}
		failing.add(
				source(String.class)
					.config(Map.of("security.protocol", "SSL", "ssl.keystore.location", "missing.p12",
							"ssl.keystore.password", MARKER))
					.build()
					.linkTo(Destination.<String>discard()));
		failing.add(source(String.class).config(Map.of("ssl.key.password", List.of(MARKER)))
			.build()
			.linkTo(Destination.<String>discard()));
		failing.add(source(Row.class).build().linkTo(Destination.<Row>discard()));
		failing.add(source(String.class).config(Map.of("value.deserializer", LongDeserializer.class))
			.build()
			.linkTo(Destination.<String>discard()));
		failing.add(source(String.class).build()
			.linkTo(destination(this.in).config(Map.of("value.serializer", LongSerializer.class)).build()));
		failing.add(source(String.class).build()
			.linkTo(destination(this.in).config(TestCluster.otherLogin(TestCluster.newUser(), "secret")).build()));
		failing.add(source(Row.class).build()
			.linkTo(Destination.<Row>discard())
			.onError(ErrorPolicy
				.deadLetter(this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("max.message.bytes", "90")))));
		for (Network network : failing) {
			StringWriter trace = new StringWriter();
			catchThrowableOfType(SluiceException.class, network::execute).printStackTrace(new PrintWriter(trace));
			assertThat(trace.toString()).doesNotContain(MARKER);
		}
		assertThat(source(Row.class).build()
			.linkTo(Destination.<Row>discard())
			.onError(ErrorPolicy.skip())
			.execute()
			.skipped()).isEqualTo(1);
		assertThat(output.getAll()).doesNotContain(MARKER);
	}

	private <T> KafkaSource.Builder<T> source(Class<T> type) {
		return KafkaSource.builder(type).config(this.kafka.config()).topic(this.in).groupId(TestCluster.uniqueName());
	}

	private KafkaDestination.Builder<String> destination(String topic) {
		return KafkaDestination.builder(String.class).config(this.kafka.config()).topic(topic).keepTimestamps(true);
	}

}
