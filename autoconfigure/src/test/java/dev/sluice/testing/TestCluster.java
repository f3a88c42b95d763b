package dev.sluice.testing;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

import static dev.sluice.testing.Waits.eventually;

/**
 * Real Kafka brokers on loopback, and plain clients to fill and check their topics.
 */
public final class TestCluster implements AutoCloseable {

	private final String id = Uuid.randomUuid().toString();

	private final List<BrokerProcess> brokers = new ArrayList<>();

	private final List<Integer> ports;

	private final Admin admin;

	/**
	 * Starts a cluster and waits for it.
	 * @param settings broker settings over the defaults here; a value under
	 * {@code listeners} or {@code advertised.listeners} is added to the plain listener
	 */
	public TestCluster(int size, String classPath, List<String> jvmOptions, Map<String, String> settings) {
		this.ports = IntStream.range(0, size).mapToObj((node) -> ChildJvm.freePort()).toList();
		List<Integer> controllers = IntStream.range(0, size).mapToObj((node) -> ChildJvm.freePort()).toList();
		for (int node = 0; node < size; node++) {
			Map<String, String> all = defaults(size);
			all.put("node.id", String.valueOf(node));
			all.put("controller.quorum.voters",
					IntStream.range(0, size)
						.mapToObj((voter) -> voter + "@127.0.0.1:" + controllers.get(voter))
						.collect(Collectors.joining(",")));
			all.putAll(settings);
			all.merge("listeners", "PLAINTEXT://127.0.0.1:" + this.ports.get(node) + ",CONTROLLER://127.0.0.1:"
					+ controllers.get(node), (extra, own) -> own + "," + extra);
			String plain = "PLAINTEXT://127.0.0.1:" + this.ports.get(node);
			all.computeIfPresent("advertised.listeners", (key, extra) -> plain + "," + extra);
			this.brokers.add(new BrokerProcess(classPath, jvmOptions, this.id, all));
		}
		this.admin = Admin.create(config());
		Runtime.getRuntime().addShutdownHook(new Thread(() -> this.brokers.forEach(BrokerProcess::close)));
		awaitReady();
	}

	/** Starts one broker for a test that needs its own. Close it afterwards. */
	public static TestCluster start(Map<String, String> settings) {
		return new TestCluster(1, ChildJvm.ownClassPath(), ChildJvm.LIGHT, settings);
	}

	/** The broker that tests share. It creates no topic by itself. */
	public static TestCluster shared() {
		return Shared.CLUSTER;
	}

	/**
	 * A second shared cluster. It also has a listener that wants a login, enforces ACLs
	 * and quotas, and expires offsets after one minute.
	 */
	public static TestCluster other() {
		return Other.CLUSTER;
	}

	/** Client settings for the SASL listener of {@link #other()}; "secret" is right. */
	public static Map<String, Object> otherLogin(String password) {
		return otherLogin("app", password);
	}

	/**
	 * Returns a user of {@link #other()} that has no rights yet. Its password is
	 * "secret".
	 */
	public static String newUser() {
		int number = Other.USERS_GIVEN.getAndIncrement();
		if (number >= Other.USERS) {
			throw new IllegalStateException("The broker knows only " + Other.USERS + " users");
		}
		return "u" + number;
	}

	public static Map<String, Object> otherLogin(String user, String password) {
		other();
		return Map.of("bootstrap.servers", "127.0.0.1:" + Other.SASL_PORT, "security.protocol", "SASL_PLAINTEXT",
				"sasl.mechanism", "PLAIN", "sasl.jaas.config",
				Other.LOGIN_MODULE + " username=\"" + user + "\" password=\"" + password + "\";");
	}

	private static Map<String, String> defaults(int size) {
		Map<String, String> all = new HashMap<>();
		all.put("process.roles", "broker,controller");
		all.put("controller.listener.names", "CONTROLLER");
		all.put("listener.security.protocol.map",
				"CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL");
		all.put("auto.create.topics.enable", "false");
		for (String key : List.of("default.replication.factor", "offsets.topic.replication.factor",
				"transaction.state.log.replication.factor")) {
			all.put(key, String.valueOf(size));
		}
		all.put("min.insync.replicas", String.valueOf(size / 2 + 1));
		all.put("transaction.state.log.min.isr", String.valueOf(size / 2 + 1));
		all.put("offsets.topic.num.partitions", "2");
		all.put("transaction.state.log.num.partitions", "2");
		all.put("log.cleaner.dedupe.buffer.size", "4000000");
		all.put("log.cleaner.backoff.ms", "500");
		all.put("log.index.size.max.bytes", "1000000");
		// Short, so that tests of dead members and rebalances take seconds.
		all.put("group.initial.rebalance.delay.ms", "0");
		all.put("group.min.session.timeout.ms", "1000");
		all.put("group.consumer.min.session.timeout.ms", "1000");
		all.put("group.consumer.session.timeout.ms", "6000");
		all.put("group.consumer.min.heartbeat.interval.ms", "100");
		all.put("group.consumer.heartbeat.interval.ms", "300");
		all.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "500");
		all.put("broker.heartbeat.interval.ms", "500");
		// Long, so that a busy broker is not fenced. One that restarts waits this out.
		all.put("broker.session.timeout.ms", "60000");
		return all;
	}

	/** Waits until every broker answers. */
	public void awaitReady() {
		eventually().failFast(() -> this.brokers.forEach(BrokerProcess::checkAlive))
			.ignoreExceptions()
			.until(() -> get(this.admin.describeCluster(new DescribeClusterOptions().timeoutMs(2000)).nodes())
				.size() == this.brokers.size());
	}

	public String id() {
		return this.id;
	}

	public List<BrokerProcess> brokers() {
		return this.brokers;
	}

	public Admin admin() {
		return this.admin;
	}

	public String bootstrapServers() {
		return this.ports.stream().map((port) -> "127.0.0.1:" + port).collect(Collectors.joining(","));
	}

	/** Client settings: the address, then the given names and values in pairs. */
	public Map<String, Object> config(Object... pairs) {
		Map<String, Object> config = new HashMap<>(Map.of("bootstrap.servers", bootstrapServers()));
		for (int i = 0; i < pairs.length; i += 2) {
			config.put((String) pairs[i], pairs[i + 1]);
		}
		return config;
	}

	public static String uniqueName() {
		return "t-" + UUID.randomUUID().toString().substring(0, 13);
	}

	/** Creates a topic with a new name. */
	public String topic(int partitions) {
		return topic(uniqueName(), partitions, Map.of());
	}

	/** Creates a topic, and waits until each partition has a leader that answers. */
	public String topic(String name, int partitions, Map<String, String> settings) {
		get(this.admin
			.createTopics(List.of(new NewTopic(name, partitions, (short) this.brokers.size()).configs(settings)))
			.all());
		eventually().ignoreExceptions().until(() -> endOffsets(name).size() == partitions);
		return name;
	}

	public void deleteTopic(String name) {
		get(this.admin.deleteTopics(List.of(name)).all());
	}

	/** Deletes a topic, and creates an empty one of the same name. */
	public void recreateTopic(String name, int partitions) {
		deleteTopic(name);
		topic(name, partitions, Map.of());
	}

	/**
	 * Gives a user rights on all resources whose names have a prefix, and waits for them.
	 */
	public void allow(String user, ResourceType type, String prefix, AclOperation... operations) {
		List<AclBinding> acls = Stream.of(operations)
			.map((operation) -> new AclBinding(new ResourcePattern(type, prefix, PatternType.PREFIXED),
					new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW)))
			.toList();
		get(this.admin.createAcls(acls).all());
		Waits.eventually().until(() -> get(this.admin.describeAcls(AclBindingFilter.ANY).values()).containsAll(acls));
	}

	/** Writes values without keys, dealt over the partitions in turn. */
	public void write(String topic, List<String> values) {
		int partitions = partitions(topic).size();
		send(IntStream.range(0, values.size())
			.mapToObj((i) -> new ProducerRecord<byte[], byte[]>(topic, i % partitions, null, bytes(values.get(i))))
			.toList());
	}

	public void send(List<ProducerRecord<byte[], byte[]>> records) {
		try (KafkaProducer<byte[], byte[]> producer = producer()) {
			List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
			producer.flush();
			sent.forEach(TestCluster::get);
		}
	}

	public KafkaProducer<byte[], byte[]> producer(Object... settings) {
		Map<String, Object> config = config(settings);
		config.putIfAbsent("retry.backoff.ms", 10);
		return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
	}

	/** Reads all committed records, each partition's in order. */
	public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
		List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
		KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
				config("isolation.level", "read_committed", "fetch.max.wait.ms", 10), new ByteArrayDeserializer(),
				new ByteArrayDeserializer());
		try {
			List<TopicPartition> partitions = partitions(topic);
			consumer.assign(partitions);
			consumer.seekToBeginning(partitions);
			// A commit returns before its markers are written. The high watermark waits
			// for them.
			Map<TopicPartition, Long> ends = endOffsets(topic);
			eventually().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(() -> {
				consumer.poll(Duration.ofMillis(10)).forEach(records::add);
				return partitions.stream().allMatch((each) -> consumer.position(each) >= ends.get(each));
			});
		}
		finally {
			consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
		}
		return records;
	}

	public List<String> values(String topic) {
		return read(topic).stream().map((record) -> text(record.value())).toList();
	}

	public List<TopicPartition> partitions(String topic) {
		return get(this.admin.describeTopics(List.of(topic)).allTopicNames()).get(topic)
			.partitions()
			.stream()
			.map((partition) -> new TopicPartition(topic, partition.partition()))
			.toList();
	}

	public Map<TopicPartition, Long> endOffsets(String topic) {
		Map<TopicPartition, Long> ends = new HashMap<>();
		get(this.admin
			.listOffsets(
					partitions(topic).stream().collect(Collectors.toMap((each) -> each, (each) -> OffsetSpec.latest())))
			.all()).forEach((partition, end) -> ends.put(partition, end.offset()));
		return ends;
	}

	public Map<TopicPartition, Long> committed(String group) {
		Map<TopicPartition, Long> offsets = new HashMap<>();
		get(this.admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
			.partitionsToOffsetAndMetadata()).forEach((partition, offset) -> offsets.put(partition, offset.offset()));
		return offsets;
	}

	public long lag(String group, String topic) {
		Map<TopicPartition, Long> committed = committed(group);
		return endOffsets(topic).entrySet()
			.stream()
			.mapToLong((end) -> end.getValue() - committed.getOrDefault(end.getKey(), 0L))
			.sum();
	}

	public static byte[] bytes(String text) {
		return (text != null) ? text.getBytes(StandardCharsets.UTF_8) : null;
	}

	public static String text(byte[] bytes) {
		return (bytes != null) ? new String(bytes, StandardCharsets.UTF_8) : null;
	}

	public static <T> T get(Future<T> future) {
		try {
			return future.get();
		}
		catch (InterruptedException | ExecutionException ex) {
			throw new IllegalStateException(ex);
		}
	}

	@Override
	public void close() {
		this.admin.close(Duration.ZERO);
		this.brokers.forEach(BrokerProcess::close);
	}

	private static final class Shared {

		static final TestCluster CLUSTER = start(Map.of());

	}

	private static final class Other {

		static final String LOGIN_MODULE = "org.apache.kafka.common.security.plain.PlainLoginModule required";

		static final int SASL_PORT = ChildJvm.freePort();

		static final int USERS = 100;

		static final AtomicInteger USERS_GIVEN = new AtomicInteger();

		static final TestCluster CLUSTER = start(Map.of("listeners", "SASL_PLAINTEXT://127.0.0.1:" + SASL_PORT,
				"sasl.enabled.mechanisms", "PLAIN", "listener.name.sasl_plaintext.plain.sasl.jaas.config",
				IntStream.range(0, USERS)
					.mapToObj((number) -> " user_u" + number + "=\"secret\"")
					.collect(Collectors.joining("", LOGIN_MODULE + " user_app=\"secret\"", ";")),
				"authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer", "super.users",
				"User:ANONYMOUS;User:app", "offsets.retention.minutes", "1", "offsets.retention.check.interval.ms",
				"500", "quota.window.num", "2"));

	}

}
