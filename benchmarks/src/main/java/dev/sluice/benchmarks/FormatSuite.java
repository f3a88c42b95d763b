package dev.sluice.benchmarks;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;

import dev.sluice.benchmarks.harness.Contender;
import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Target;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.AvroOrders;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.orders.ProtobufOrders;
import dev.sluice.benchmarks.peers.LibrarySerdes;
import dev.sluice.benchmarks.peers.Listener;
import dev.sluice.benchmarks.peers.Mapping;
import dev.sluice.benchmarks.peers.Tuning;
import dev.sluice.benchmarks.tasks.BinaryFormats;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.DynamicMessage;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serializer;

import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.bestTunedTime;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * Avro and Protobuf. The libraries' own writers make the input and the expected output.
 */
final class FormatSuite {

	private static final Mapping<shop.avro.Order, shop.avro.Invoice> AVRO = new Mapping<>(shop.avro.Order.class,
			shop.avro.Invoice.class, AvroOrders::invoice, shop.avro.Invoice::getCustomer);

	private static final Mapping<shop.proto.Order, shop.proto.Invoice> PROTOBUF = new Mapping<>(shop.proto.Order.class,
			shop.proto.Invoice.class, ProtobufOrders::invoice, shop.proto.Invoice::getCustomer);

	private static final int RECORDS = 1_000_000;

	private static final int ROUND_TRIPS = 200_000;

	private FormatSuite() {
	}

	static List<Workload> workloads() {
		return List.of(avro(), protobuf(), conversions(), rowKinds());
	}

	private static Workload avro() {
		Work work = invoices(AVRO, AvroOrders::order);
		return new Workload("avro", "Avro: topic to object to object to topic", 3, 5,
				List.of(sluice("sluice", "Sluice, generated classes", work, BinaryFormats.AVRO.typed(AVRO)),
						sluice("records", "Sluice, Java records", work, BinaryFormats.AVRO.typed(Mapping.TYPED)),
						listener(work, AVRO), listeners(work, AVRO)),
				List.of(target("sluice", "generated classes"), target("records", "Java records")));
	}

	private static Workload protobuf() {
		Work work = invoices(PROTOBUF, ProtobufOrders::order);
		return new Workload("protobuf", "Protobuf: topic to object to object to topic", 3, 5,
				List.of(sluice("sluice", "Sluice", work, BinaryFormats.PROTOBUF.typed(PROTOBUF)),
						listener(work, PROTOBUF), listeners(work, PROTOBUF)),
				List.of(target("sluice", "generated classes")));
	}

	private static Workload conversions() {
		IntFunction<String> avro = asText(orders(AVRO, AvroOrders::order));
		IntFunction<String> protobuf = asText(orders(PROTOBUF, ProtobufOrders::order));
		return new Workload("conversions", "Topic to topic, to or from JSON", 3, 5,
				List.of(sluice("from-avro", "Avro to JSON", work(avro, Orders::order), BinaryFormats.AVRO.toJson()),
						sluice("to-avro", "JSON to Avro", work(Orders::order, avro), BinaryFormats.AVRO.fromJson()),
						sluice("from-protobuf", "Protobuf to JSON", work(protobuf, ProtobufOrders::json),
								BinaryFormats.PROTOBUF.toJson()),
						sluice("to-protobuf", "JSON to Protobuf", work(ProtobufOrders::json, protobuf),
								BinaryFormats.PROTOBUF.fromJson())),
				List.of());
	}

	private static Workload rowKinds() {
		IntFunction<byte[]> avro = orders(AVRO, AvroOrders::order);
		IntFunction<byte[]> protobuf = orders(PROTOBUF, ProtobufOrders::order);
		return new Workload("row-kinds", "Serdes alone: 200,000 orders read and written again", 3, 5,
				List.of(library("avro-library", "Avro's own, generated class", AVRO.from(), avro),
						rows("avro-generated", "Avro, generated class", BinaryFormats.AVRO, AVRO.from(), avro),
						rows("avro-generic", "Avro, GenericRecord", BinaryFormats.AVRO, GenericRecord.class, avro),
						rows("avro-records", "Avro, Java record", BinaryFormats.AVRO, Order.class, avro),
						rows("avro-trees", "Avro, JsonNode", BinaryFormats.AVRO, JsonNode.class, avro),
						library("protobuf-library", "Protobuf's own, generated class", PROTOBUF.from(), protobuf),
						rows("protobuf-generated", "Protobuf, generated class", BinaryFormats.PROTOBUF, PROTOBUF.from(),
								protobuf),
						rows("protobuf-dynamic", "Protobuf, DynamicMessage", BinaryFormats.PROTOBUF,
								DynamicMessage.class, protobuf),
						rows("protobuf-trees", "Protobuf, JsonNode", BinaryFormats.PROTOBUF, JsonNode.class, protobuf)),
				List.of());
	}

	private static Contender rows(String name, String label, BinaryFormats format, Class<?> type,
			IntFunction<byte[]> orders) {
		return sluice(name, label, Work.NONE, format.roundTrips(type, orders, ROUND_TRIPS));
	}

	private static <T> Contender library(String name, String label, Class<T> type, IntFunction<byte[]> orders) {
		return Contender.reference(name, label, Work.NONE, BinaryFormats.roundTrips(LibrarySerdes.deserializer(type),
				LibrarySerdes.serializer(type, LibrarySerdes.ORDER_ID), orders, ROUND_TRIPS));
	}

	private static Contender listener(Work work, Mapping<?, ?> mapping) {
		return tuned("listener-tuned", "Batch listener, tuned", work, Listener.flushing(Tuning.TUNED, mapping));
	}

	private static Contender listeners(Work work, Mapping<?, ?> mapping) {
		return tuned("listener-threads", "Batch listener, tuned, a consumer a core", work, Listener.pipelined(mapping));
	}

	private static Target target(String contender, String rows) {
		return atLeast(2, "speed of " + rows + " against the best tuned listener",
				bestTunedTime().over(time(contender)));
	}

	private static <I, O> Work invoices(Mapping<I, O> mapping, IntFunction<I> order) {
		return work(asText(orders(mapping, order)), asText(
				records(mapping.to(), LibrarySerdes.INVOICE_ID, (n) -> mapping.function().apply(order.apply(n)))));
	}

	private static Work work(IntFunction<String> input, IntFunction<String> output) {
		return Work.toTopic(Input.of(RECORDS, input).binary(), output);
	}

	private static IntFunction<String> asText(IntFunction<byte[]> records) {
		return (n) -> new String(records.apply(n), StandardCharsets.ISO_8859_1);
	}

	private static <I> IntFunction<byte[]> orders(Mapping<I, ?> mapping, IntFunction<I> order) {
		return records(mapping.from(), LibrarySerdes.ORDER_ID, order);
	}

	private static <T> IntFunction<byte[]> records(Class<T> type, int id, IntFunction<T> rows) {
		Serializer<T> writer = LibrarySerdes.serializer(type, id);
		return (n) -> writer.serialize("", rows.apply(n));
	}

}
