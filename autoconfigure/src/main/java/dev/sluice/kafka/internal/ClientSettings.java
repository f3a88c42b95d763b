package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.ClientBuilder;
import dev.sluice.client.KafkaConsumerBuilder;
import dev.sluice.client.KafkaProducerBuilder;

/**
 * Sluice's defaults for its clients, and the settings that its guarantees fix.
 */
final class ClientSettings {

	/**
	 * The request size of a transaction, which dead letters and other destinations may
	 * join.
	 */
	static final int LARGE_REQUEST = 16 << 20;

	private static final int TIMEOUT_MS = 30_000;

	private static final List<String> CLASSIC_ONLY = List.of(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
			ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG);

	@SuppressWarnings("UnnecessaryLambda") // It is recognized by its identity.
	private static final Consumer<?> NO_CUSTOMIZER = (builder) -> {
	};

	private ClientSettings() {
	}

	@SuppressWarnings("unchecked") // It never touches its argument.
	static <B> Consumer<B> noCustomizer() {
		return (Consumer<B>) NO_CUSTOMIZER;
	}

	/**
	 * Returns a customizer that applies settings after the given one, so that they win. A
	 * serde instance still wins over a serde class that the settings name.
	 */
	static <B extends ClientBuilder<B, ?>> Consumer<B> overriding(Consumer<B> earlier, Supplier<Map<String, ?>> later) {
		if (earlier.equals(NO_CUSTOMIZER)) {
			return earlier;
		}
		Map<String, Object> settings = new HashMap<>(later.get());
		settings.keySet().removeIf((name) -> name.matches("(key|value)\\.(de)?serializer"));
		return earlier.andThen((builder) -> builder.withProperties(settings));
	}

	/**
	 * Returns a builder with all of the user's settings, before {@link #fix} overrides
	 * some.
	 */
	static <T> KafkaConsumerBuilder<String, T> consumer(SourceSettings<T> source, boolean bounded) {
		Map<String, Object> settings = common();
		settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MS);
		settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1000);
		settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 16 << 20);
		if (bounded) {
			// A fetch that waits at the end of a log holds up all else on its connection.
			settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1);
		}
		else {
			// A waiting consumer wakes up this often, and a stream mostly waits.
			settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 500);
			// Under the classic protocol, a consumer finds new partitions this often.
			settings.put(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
		}
		if (source.repair() instanceof Repair.Replay) {
			// A replay reads its letters, and perhaps their topic, between two polls.
			settings.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, millis(Duration.ofHours(1)));
			settings.put(ConsumerConfig.CONNECTIONS_MAX_IDLE_MS_CONFIG, millis(Duration.ofHours(1)));
		}
		settings.putAll(source.connection().config());
		settings.put(ConsumerConfig.GROUP_ID_CONFIG, source.groupId());
		KafkaConsumerBuilder<String, T> builder = new KafkaConsumerBuilder<>(settings);
		source.consumerCustomizer().accept(builder);
		if (source.explicitGroupId() != null) {
			builder.withProperty(ConsumerConfig.GROUP_ID_CONFIG, source.groupId());
		}
		Duration timeout = source.connection().timeout();
		if (timeout != null) {
			builder.withProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis(timeout));
		}
		if (source.repair() instanceof Repair.Replay) {
			builder.withoutProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG);
		}
		return builder;
	}

	/** Makes a consumer that cannot join, commit for or disturb the source's group. */
	static <B extends KafkaConsumerBuilder<?, ?>> B withoutGroup(B builder) {
		Stream
			.of(ConsumerConfig.GROUP_ID_CONFIG, ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
					ConsumerConfig.GROUP_REMOTE_ASSIGNOR_CONFIG)
			.forEach(builder::withoutProperty);
		builder.withProperty(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
		return builder;
	}

	/**
	 * Sets what no user may change, and chooses the group protocol unless the user has.
	 * @return whether to fall back to the classic protocol if the cluster refuses the new
	 * one
	 */
	static boolean fix(KafkaConsumerBuilder<?, ?> builder, boolean needsClassic) {
		builder.withProperty(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false)
			.withProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed")
			.withProperty(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false)
			.withProperty(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
		if (builder.properties().containsKey(ConsumerConfig.GROUP_PROTOCOL_CONFIG)) {
			return false;
		}
		boolean classic = needsClassic || CLASSIC_ONLY.stream().anyMatch(builder.properties()::containsKey);
		builder.withProperty(ConsumerConfig.GROUP_PROTOCOL_CONFIG, classic ? "classic" : "consumer");
		return !classic;
	}

	static <T> KafkaProducerBuilder<String, T> producer(Map<String, Object> config, @Nullable Duration timeout,
			Consumer<KafkaProducerBuilder<String, T>> context) {
		Map<String, Object> settings = common();
		settings.put(ProducerConfig.ACKS_CONFIG, "all");
		settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
		settings.put(ProducerConfig.LINGER_MS_CONFIG, 20);
		settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, TIMEOUT_MS);
		settings.putAll(config);
		KafkaProducerBuilder<String, T> builder = new KafkaProducerBuilder<>(settings);
		context.accept(builder);
		if (timeout != null) {
			long linger = number(builder.properties(), ProducerConfig.LINGER_MS_CONFIG, 5);
			builder.withProperty(ProducerConfig.MAX_BLOCK_MS_CONFIG, millis(timeout))
				.withProperty(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, millis(timeout))
				.withProperty(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, millis(timeout.plusMillis(linger)));
		}
		Map<String, Object> chosen = builder.properties();
		boolean idempotent = List.of("all", "-1").contains(text(chosen, ProducerConfig.ACKS_CONFIG, "all"))
				&& !text(chosen, ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true").equals("false");
		if (!idempotent) {
			// Without idempotence a retry could overtake a later batch.
			builder.withProperty(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
		}
		return builder;
	}

	private static Map<String, Object> common() {
		Map<String, Object> settings = new HashMap<>();
		settings.put(ConsumerConfig.SEND_BUFFER_CONFIG, -1);
		settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
		// Finding a coordinator sleeps this long. Later waits double, up to a second.
		settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 10);
		return settings;
	}

	/** Returns the settings that any kind of client can use to reach the same cluster. */
	static Map<String, Object> connectionOf(Map<String, ?> settings) {
		Map<String, Object> connection = new HashMap<>(settings);
		connection.keySet().removeAll(ClientOnly.NAMES);
		connection.remove(AdminClientConfig.CLIENT_ID_CONFIG);
		return connection;
	}

	static long number(Map<String, Object> settings, String name, long otherwise) {
		String text = text(settings, name, "");
		return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : otherwise;
	}

	static String text(Map<String, Object> settings, String name, String otherwise) {
		Object value = settings.get(name);
		return (value != null) ? value.toString().trim().toLowerCase(Locale.ROOT) : otherwise;
	}

	static int millis(Duration duration) {
		return (int) Math.min(duration.toMillis(), Integer.MAX_VALUE);
	}

	private static final class ClientOnly {

		static final Set<String> NAMES = Stream
			.concat(ConsumerConfig.configNames().stream(), ProducerConfig.configNames().stream())
			.filter(Predicate.not(AdminClientConfig.configNames()::contains))
			.collect(Collectors.toUnmodifiableSet());

	}

}
