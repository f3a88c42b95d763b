package com.example.billing;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.util.FileSystemUtils;

/**
 * A KRaft broker inside this JVM, which listens on loopback only. Imported as a bean, it
 * is the application's Kafka connection, and it ends with the context.
 */
public final class LocalBroker implements KafkaConnectionDetails, AutoCloseable {

	private final Path home = Files.createTempDirectory("kafka");

	private final String address;

	private final KafkaRaftServer server;

	public LocalBroker() throws IOException {
		String controller;
		InetAddress loopback = InetAddress.getLoopbackAddress();
		try (ServerSocket one = new ServerSocket(0, 1, loopback); ServerSocket two = new ServerSocket(0, 1, loopback)) {
			this.address = "127.0.0.1:" + one.getLocalPort();
			controller = "127.0.0.1:" + two.getLocalPort();
		}
		Path file = Files.writeString(this.home.resolve("server.properties"), """
				process.roles=broker,controller
				node.id=1
				listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
				controller.listener.names=CONTROLLER
				controller.quorum.voters=1@%2$s
				log.dirs=%3$s
				log.cleaner.dedupe.buffer.size=4000000
				offsets.topic.num.partitions=1
				offsets.topic.replication.factor=1
				transaction.state.log.num.partitions=1
				transaction.state.log.replication.factor=1
				transaction.state.log.min.isr=1
				""".formatted(this.address, controller, this.home.resolve("data").toString().replace('\\', '/')));
		StorageTool.execute(new String[] { "format", "-t", Uuid.randomUuid().toString(), "-c", file.toString() },
				new PrintStream(OutputStream.nullOutputStream()));
		this.server = new KafkaRaftServer(
				KafkaConfig.fromProps(PropertiesLoaderUtils.loadProperties(new FileSystemResource(file))), Time.SYSTEM);
		this.server.startup();
	}

	@Override
	public List<String> getBootstrapServers() {
		return List.of(this.address);
	}

	@Override
	public void close() throws IOException {
		this.server.shutdown();
		this.server.awaitShutdown();
		FileSystemUtils.deleteRecursively(this.home);
	}

}
