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
 * Forwards to the exception handlers of Kafka Streams. Kafka 4.1 calls the deprecated
 * methods. Later versions call those that return a {@code Response}, a class that 4.1
 * never loads.
 */
public final class ForwardingExceptionHandlers {

	public static final PluginType DESERIALIZATION = new PluginType(
			StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG, false, DeserializationExceptionHandler.class,
			Deserialization.class);

	public static final PluginType PROCESSING = new PluginType(StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
			false, ProcessingExceptionHandler.class, Processing.class);

	public static final PluginType PRODUCTION = new PluginType(StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG,
			false, ProductionExceptionHandler.class, Production.class);

	private ForwardingExceptionHandlers() {
	}

	public static final class Deserialization extends ForwardingPlugin<DeserializationExceptionHandler>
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

		@Override
		@SuppressWarnings("deprecation")
		public DeserializationHandlerResponse handle(ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record,
				Exception exception) {
			return only().handle(context, record, exception);
		}

	}

	public static final class Processing extends ForwardingPlugin<ProcessingExceptionHandler>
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

		@Override
		@SuppressWarnings("deprecation")
		public ProcessingHandlerResponse handle(ErrorHandlerContext context, Record<?, ?> record, Exception exception) {
			return only().handle(context, record, exception);
		}

	}

	public static final class Production extends ForwardingPlugin<ProductionExceptionHandler>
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

		@Override
		@SuppressWarnings("deprecation")
		public ProductionExceptionHandlerResponse handle(ErrorHandlerContext context,
				ProducerRecord<byte[], byte[]> record, Exception exception) {
			return only().handle(context, record, exception);
		}

		@Override
		@SuppressWarnings({ "deprecation", "rawtypes" })
		public ProductionExceptionHandlerResponse handleSerializationException(ErrorHandlerContext context,
				ProducerRecord record, Exception exception, SerializationExceptionOrigin origin) {
			return only().handleSerializationException(context, record, exception, origin);
		}

	}

}
