package dev.sluice.schema;

import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.schema.StubRegistry.Reply;
import dev.sluice.schema.internal.BoundedCache;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

class RegistryClientTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@ParameterizedTest
	@ValueSource(ints = { 408, 429, 500, 502, 503, 504 })
	void passingTroubleIsRetried(int status) {
		this.registry.intercept((exchange) -> (this.registry.requests().size() <= 3) ? new Reply(status, "") : null);
		assertThat(write(this.registry.client())).startsWith(0, 0, 0, 0, 1);
		assertThat(this.registry.requests()).hasSize(5);
	}

	@Test
	void anOutageEndsAfterTheRetriesAndIsNotRemembered() {
		RegistryClient client = this.registry.client();
		this.registry.intercept((exchange) -> new Reply(503, ""));
		assertThatExceptionOfType(RegistryUnavailableException.class).isThrownBy(() -> write(client))
			.withMessageContaining(this.registry.url() + "=HTTP 503");
		assertThat(this.registry.requests()).hasSize(4);
		this.registry.intercept((exchange) -> null);
		assertThat(write(client)).isNotEmpty();
	}

	@Test
	void failsOverAndStaysWithTheServerThatAnswered() {
		try (StubRegistry broken = new StubRegistry()) {
			broken.intercept((exchange) -> {
				throw new IllegalStateException("Drops the connection");
			});
			RegistryClient client = RegistryClient.builder(broken.url() + " , " + this.registry.url() + "/")
				.retries(0)
				.build();
			client.api().associatedSubject("c", "t", "value");
			broken.requests().clear();
			assertThat(write(client)).isNotEmpty();
			assertThat(broken.requests()).isEmpty();
		}
	}

	@Test
	void anAnswerThatStallsAfterItsHeadersTimesOut() {
		this.registry.intercept((exchange) -> {
			try {
				exchange.sendResponseHeaders(200, 100);
				exchange.getResponseBody().flush();
				new CountDownLatch(1).await();
				return null;
			}
			catch (IOException | InterruptedException ex) {
				throw new IllegalStateException(ex);
			}
		});
		assertThatExceptionOfType(RegistryUnavailableException.class)
			.isThrownBy(() -> write(builder().timeout(Duration.ofMillis(300)).retries(0).build()));
	}

	@Test
	void concurrentMissesShareOneRequest() throws InterruptedException {
		RegistryClient client = this.registry.client();
		List<byte[]> written = new CopyOnWriteArrayList<>();
		List<Thread> threads = Stream.generate(() -> new Thread(() -> written.add(write(client)))).limit(8).toList();
		this.registry.intercept((exchange) -> {
			eventually()
				.until(() -> threads.stream().allMatch((thread) -> thread.getState().name().endsWith("WAITING")));
			return null;
		});
		threads.forEach(Thread::start);
		for (Thread thread : threads) {
			thread.join();
		}
		assertThat(written).hasSize(8);
		assertThat(this.registry.requests()).doesNotHaveDuplicates();
	}

	@Test
	void aCacheForgetsItsOldestAnswers() {
		BoundedCache<Integer, String> cache = new BoundedCache<>();
		IntStream.rangeClosed(0, BoundedCache.CAPACITY).forEach((key) -> cache.get(key, (same) -> "first"));
		assertThat(cache.get(1, (key) -> "again")).isEqualTo("first");
		assertThat(cache.get(0, (key) -> "again")).isEqualTo("again");
	}

	@Test
	void logsInWithAPasswordAUrlOrAToken() {
		this.registry.requireLogin("Basic " + Base64.getEncoder().encodeToString(bytes("app:p@ss:é")));
		assertThat(write(builder().basicAuth("app", "p@ss:é").build())).isNotEmpty();
		assertThat(write(RegistryClient.builder(this.registry.url().replace("//", "//app:p%40ss:%C3%A9@")).build()))
			.isNotEmpty();
		this.registry.requireLogin("Bearer abc");
		assertThat(write(builder().bearerToken("abc\r\n").build())).isNotEmpty();
		assertThat(write(builder().bearerToken(() -> "abc").build())).isNotEmpty();
	}

	@Test
	void aRefusedLoginIsNeitherRetriedNorTheRowsFault() {
		this.registry.requireLogin("other");
		assertThatExceptionOfType(AuthenticationException.class).isThrownBy(() -> write(this.registry.client()))
			.withMessageContaining("wants a login");
		this.registry.intercept((exchange) -> new Reply(403, ""));
		assertThatExceptionOfType(AuthorizationException.class).isThrownBy(() -> write(this.registry.client()));
		assertThat(this.registry.requests()).hasSize(2);
	}

	@ParameterizedTest
	@ValueSource(ints = { 200, 400, 401, 403, 404, 409, 503 })
	void noMessageHoldsACredentialEvenIfTheServerEchoesIt(int status) {
		this.registry.intercept((exchange) -> new Reply(status,
				"{\"message\":\"hunter2 in " + exchange.getRequestHeaders().getFirst("Authorization") + "\"}"));
		RegistryClient client = RegistryClient.builder(this.registry.url().replace("//", "//app:hunter2@"))
			.retries(0)
			.build();
		for (RegistryClient each : List.of(client, builder().retries(0).basicAuth("app", "hunter2").build(),
				builder().retries(0).bearerToken("hunter2").build(),
				builder().retries(0).bearerToken(() -> "hunter2").build(),
				builder().retries(0).header("Authorization", "Token hunter2").build(),
				builder().retries(0).header("X-Api-Key", "hunter2").build())) {
			assertThat(Throwables.getStackTrace(catchThrowable(() -> write(each))) + each).doesNotContain("hunter2",
					Base64.getEncoder().encodeToString(bytes("app:hunter2")));
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "127.0.0.1:8081", "file:///hunter2", "http://app:hunter2 @127.0.0.1",
			"http://app:1/hunter2@127.0.0.1", "http://127.0.0.1?key=hunter2", "http://app:hunter2,x@127.0.0.1",
			"http://app:hunter2#@127.0.0.1", "app:hunter2@127.0.0.1", "http://app:hunter2%@127.0.0.1" })
	void aBadUrlIsRefusedWithoutBeingQuoted(String url) {
		assertThatExceptionOfType(ConfigException.class).isThrownBy(() -> RegistryClient.builder(url))
			.withMessageContaining("URL")
			.withMessageNotContaining("hunter2")
			.withNoCause();
	}

	@Test
	void aRedirectIsNotFollowed() {
		try (StubRegistry elsewhere = new StubRegistry()) {
			this.registry.intercept((exchange) -> {
				exchange.getResponseHeaders().add("Location", elsewhere.url() + "/subjects/x/versions");
				return new Reply(307, "");
			});
			assertThatExceptionOfType(InvalidConfigurationException.class)
				.isThrownBy(() -> write(this.registry.client()))
				.withMessageContaining("Check the registry's URL");
			assertThat(elsewhere.requests()).isEmpty();
		}
	}

	@Test
	void aWebPageOrAHugeAnswerIsAMistakeInTheSettings() {
		this.registry.intercept((exchange) -> new Reply(200, "<html>Sign in</html>"));
		assertThatExceptionOfType(InvalidConfigurationException.class).isThrownBy(() -> write(this.registry.client()))
			.withMessageContaining("not in the Schema Registry's format");
		this.registry.intercept((exchange) -> new Reply(200, " ".repeat(RegistryHttp.MAX_ANSWER_BYTES + 1)));
		assertThatExceptionOfType(InvalidConfigurationException.class).isThrownBy(() -> write(this.registry.client()))
			.withMessageContaining("more than 16 MB");
	}

	private RegistryClient.Builder builder() {
		return RegistryClient.builder(this.registry.url());
	}

	private static byte[] write(RegistryClient client) {
		return JsonSchemaFormat.of(client, Parcel.class)
			.schema(Parcel.SCHEMA)
			.subjectStrategy(SubjectStrategy.TOPIC)
			.validateWrites(false)
			.serializer()
			.serialize("parcels", Parcel.SEVEN);
	}

}
