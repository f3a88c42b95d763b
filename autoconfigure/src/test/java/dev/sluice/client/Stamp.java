package dev.sluice.client;

import java.util.Map;

import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Appends a mark to each text value. Created by name, its mark is "named".
 */
public class Stamp implements ProducerInterceptor<String, String> {

	private final String mark;

	public Stamp() {
		this("named");
	}

	public Stamp(String mark) {
		this.mark = mark;
	}

	@Override
	public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
		return new ProducerRecord<>(record.topic(), record.partition(), record.key(), record.value() + " " + this.mark,
				record.headers());
	}

	@Override
	public void configure(Map<String, ?> configs) {
	}

	@Override
	public void close() {
	}

}
