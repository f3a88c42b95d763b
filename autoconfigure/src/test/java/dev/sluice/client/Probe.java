package dev.sluice.client;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A plug-in of every kind that notes what is done to it.
 */
public class Probe<K, V> implements ProducerInterceptor<K, V>, ConsumerInterceptor<K, V>, Partitioner, MetricsReporter,
		ClusterResourceListener {

	public final List<Map<String, ?>> configurations = new CopyOnWriteArrayList<>();

	public final AtomicInteger closes = new AtomicInteger();

	public final List<Object> sent = new CopyOnWriteArrayList<>();

	public final List<Object> consumed = new CopyOnWriteArrayList<>();

	public final List<String> acknowledged = new CopyOnWriteArrayList<>();

	public final Set<TopicPartition> committed = ConcurrentHashMap.newKeySet();

	public final Set<String> metricGroups = ConcurrentHashMap.newKeySet();

	public final Set<String> clusters = ConcurrentHashMap.newKeySet();

	@Override
	public void configure(Map<String, ?> configs) {
		this.configurations.add(configs);
	}

	@Override
	public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
		this.sent.add(record.value());
		return record;
	}

	@Override
	public void onAcknowledgement(RecordMetadata metadata, Exception exception) {
		this.acknowledged.add(metadata.topic());
	}

	@Override
	public ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records) {
		records.forEach((record) -> this.consumed.add(record.value()));
		return records;
	}

	@Override
	public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
		this.committed.addAll(offsets.keySet());
	}

	/** Always chooses the last partition. */
	@Override
	public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
		return cluster.partitionCountForTopic(topic) - 1;
	}

	@Override
	public void init(List<KafkaMetric> metrics) {
		metrics.forEach(this::metricChange);
	}

	@Override
	public void metricChange(KafkaMetric metric) {
		this.metricGroups.add(metric.metricName().group());
	}

	@Override
	public void metricRemoval(KafkaMetric metric) {
	}

	@Override
	public void onUpdate(ClusterResource cluster) {
		if (cluster.clusterId() != null) {
			this.clusters.add(cluster.clusterId());
		}
	}

	@Override
	public void close() {
		this.closes.incrementAndGet();
	}

	public void assertConfiguredAndClosedOnce() {
		assertThat(this.configurations).hasSize(1);
		assertThat(this.closes).hasValue(1);
	}

}
