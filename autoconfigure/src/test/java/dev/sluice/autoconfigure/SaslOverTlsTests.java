package dev.sluice.autoconfigure;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import dev.sluice.client.Clients;
import dev.sluice.client.ClusterTagSerde;
import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;

import static dev.sluice.autoconfigure.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

class SaslOverTlsTests {

	private static final String PLAIN = PlainLoginModule.class.getName() + " required";

	private static final String OAUTH = OAuthBearerLoginModule.class.getName() + " required";

	private static final int PORT = ChildJvm.freePort();

	private static Path keys;

	private static TestCluster secure;

	@BeforeAll
	static void startBroker(@TempDir Path folder) throws Exception {
		keys = folder.resolve("broker.p12");
		assertThat(new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
				"-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1", "-storepass",
				"changeit", "-keystore", keys.toString())
			.start()
			.waitFor()).isZero();
		secure = TestCluster.start(Map.of("listeners", "SASL_SSL://127.0.0.1:" + PORT, "ssl.keystore.location",
				keys.toString(), "ssl.keystore.password", "changeit", "sasl.enabled.mechanisms", "PLAIN,OAUTHBEARER",
				"listener.name.sasl_ssl.plain.sasl.jaas.config", PLAIN + " user_app=\"secret\";",
				"listener.name.sasl_ssl.oauthbearer.sasl.jaas.config",
				OAUTH + " unsecuredLoginStringClaim_sub=\"broker\";"));
	}

	@AfterAll
	static void stopBroker() {
		secure.close();
	}

	@Test
	void aNamedClusterUsesItsSslBundleAndItsHandlerBean() {
		String topic = secure.topic(1);
		Credentials credentials = new Credentials();
		withBundle().withBean("vault", Credentials.class, () -> credentials)
			.withBean(Secured.class)
			.withPropertyValues("sluice.clusters.secure.bootstrap-servers=127.0.0.1:" + PORT,
					"sluice.clusters.secure.security.protocol=sasl-ssl", "sluice.clusters.secure.ssl.bundle=kafka",
					"sluice.clusters.secure.sasl.client-callback-handler=vault",
					"sluice.clusters.secure.properties.sasl.mechanism=PLAIN",
					"sluice.clusters.secure.properties.sasl.jaas.config=" + PLAIN + ";")
			.run((context) -> {
				ClusterTagSerde serde = new ClusterTagSerde();
				try (KafkaConsumer<String, String> idle = context.getBean(Secured.class).consumer
					.withValueDeserializer(serde)
					.build();
						KafkaProducer<String, String> producer = context.getBean(Secured.class).producer.build()) {
					assertThat(serde.resolver.resolve()).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(secure.id());
					Clients.send(producer, topic, "v");
					assertThat(Clients.read(idle, topic, 1).get(0).value()).isEqualTo("v@" + secure.id());
				}
				assertThat(credentials.closes).hasValue(0);
			});
	}

	@Test
	void twoClientsOpenAtOnceEachLogInWithTheirOwnHandler() {
		withBundle()
			.withPropertyValues("spring.kafka.bootstrap-servers=127.0.0.1:" + PORT, "spring.kafka.ssl.bundle=kafka",
					"spring.kafka.security.protocol=SASL_SSL", "spring.kafka.properties.sasl.mechanism=OAUTHBEARER",
					"spring.kafka.properties.sasl.jaas.config=" + OAUTH + ";")
			.run((context) -> {
				List<Credentials> handlers = List.of(new Credentials(), new Credentials());
				List<KafkaAdminClient> clients = handlers.stream()
					.map((each) -> context.getBean(KafkaAdminClientBuilder.class)
						.withSaslLoginCallbackHandler(each)
						.build())
					.toList();
				assertThat(clients).extracting((admin) -> TestCluster.get(admin.describeCluster().clusterId()))
					.containsOnly(secure.id());
				clients.forEach(Admin::close);
				assertThat(handlers).allSatisfy((handler) -> {
					assertThat(handler.tokens).hasValue(1);
					assertThat(handler.closes).hasValue(1);
				});
			});
	}

	private static ApplicationContextRunner withBundle() {
		return app().withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
			.withPropertyValues("spring.ssl.bundle.jks.kafka.truststore.location=" + keys.toUri(),
					"spring.ssl.bundle.jks.kafka.truststore.password=changeit");
	}

	record Secured(@OnCluster("secure") KafkaProducerBuilder<String, String> producer,
			@OnCluster("secure") KafkaConsumerBuilder<String, String> consumer) {
	}

	static class Credentials implements AuthenticateCallbackHandler {

		final AtomicInteger tokens = new AtomicInteger();

		final AtomicInteger closes = new AtomicInteger();

		@Override
		public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> entries) {
		}

		@Override
		public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
			for (Callback callback : callbacks) {
				if (callback instanceof NameCallback name) {
					name.setName("app");
				}
				else if (callback instanceof PasswordCallback password) {
					password.setPassword("secret".toCharArray());
				}
				else if (callback instanceof OAuthBearerTokenCallback token) {
					this.tokens.incrementAndGet();
					token.token(Token.forAnHour());
				}
				else {
					throw new UnsupportedCallbackException(callback);
				}
			}
		}

		@Override
		public void close() {
			this.closes.incrementAndGet();
		}

	}

	record Token(String value, Set<String> scope, long lifetimeMs, String principalName,
			Long startTimeMs) implements OAuthBearerToken {

		static Token forAnHour() {
			Instant end = Instant.now().plus(Duration.ofHours(1));
			String unsigned = Stream.of("{\"alg\":\"none\"}", "{\"sub\":\"app\",\"exp\":" + end.getEpochSecond() + "}")
				.map((part) -> Base64.getUrlEncoder().withoutPadding().encodeToString(TestCluster.bytes(part)) + ".")
				.collect(Collectors.joining());
			return new Token(unsigned, Set.of(), end.toEpochMilli(), "app", null);
		}

	}

}
