package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProcessingExceptionHandler;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;
import org.apache.kafka.streams.processor.api.Record;

/**
 * The slots and bridges for the exception handlers of Kafka Streams.
 */
public final class HandlerBridges {

	public static final Slot DESERIALIZATION = new Slot(StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG,
			false, DeserializationExceptionHandler.class, Deserialization.class);

	public static final Slot PROCESSING = new Slot(StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG, false,
			ProcessingExceptionHandler.class, Processing.class);

	public static final Slot PRODUCTION = new Slot(StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG, false,
			ProductionExceptionHandler.class, Production.class);

	private HandlerBridges() {
	}

	public static final class Deserialization extends Bridge<DeserializationExceptionHandler>
			implements DeserializationExceptionHandler {

		@Override
		public void configure(Map<String, ?> settings) {
			open(DESERIALIZATION, settings);
		}

		@Override
		public DeserializationExceptionHandler.Response handleError(ErrorHandlerContext context,
				ConsumerRecord<byte[], byte[]> record, Exception exception) {
			return only().handleError(context, record, exception);
		}

	}

	public static final class Processing extends Bridge<ProcessingExceptionHandler>
			implements ProcessingExceptionHandler {

		@Override
		public void configure(Map<String, ?> settings) {
			open(PROCESSING, settings);
		}

		@Override
		public ProcessingExceptionHandler.Response handleError(ErrorHandlerContext context, Record<?, ?> record,
				Exception exception) {
			return only().handleError(context, record, exception);
		}

	}

	public static final class Production extends Bridge<ProductionExceptionHandler>
			implements ProductionExceptionHandler {

		@Override
		public void configure(Map<String, ?> settings) {
			open(PRODUCTION, settings);
		}

		@Override
		public ProductionExceptionHandler.Response handleError(ErrorHandlerContext context,
				ProducerRecord<byte[], byte[]> record, Exception exception) {
			return only().handleError(context, record, exception);
		}

		@Override
		@SuppressWarnings("rawtypes") // Kafka's signature
		public ProductionExceptionHandler.Response handleSerializationError(ErrorHandlerContext context,
				ProducerRecord record, Exception exception, SerializationExceptionOrigin origin) {
			return only().handleSerializationError(context, record, exception, origin);
		}

	}

}
