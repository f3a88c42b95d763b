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
import dev.sluice.benchmarks.orders.ProtobufOrders;
import dev.sluice.benchmarks.peers.LibrarySerdes;
import dev.sluice.benchmarks.peers.Listener;
import dev.sluice.benchmarks.peers.Mapping;
import dev.sluice.benchmarks.peers.Tuning;
import dev.sluice.benchmarks.tasks.BinaryFormats;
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

	private FormatSuite() {
	}

	static List<Workload> workloads() {
		return List.of(avro(), protobuf(), conversions());
	}

	private static Workload avro() {
		Work work = work(AVRO, AvroOrders::order);
		return new Workload("avro", "Avro: topic to object to object to topic", 3, 5,
				List.of(sluice("sluice", "Sluice, generated classes", work, BinaryFormats.AVRO.typed(AVRO)),
						sluice("records", "Sluice, Java records", work, BinaryFormats.AVRO.typed(Mapping.TYPED)),
						listener(work, AVRO), listeners(work, AVRO)),
				List.of(target("sluice", "generated classes"), target("records", "Java records")));
	}

	private static Workload protobuf() {
		Work work = work(PROTOBUF, ProtobufOrders::order);
		return new Workload("protobuf", "Protobuf: topic to object to object to topic", 3, 5,
				List.of(sluice("sluice", "Sluice", work, BinaryFormats.PROTOBUF.typed(PROTOBUF)),
						listener(work, PROTOBUF), listeners(work, PROTOBUF)),
				List.of(target("sluice", "generated classes")));
	}

	private static Workload conversions() {
		IntFunction<byte[]> avro = records(AVRO.from(), LibrarySerdes.ORDER_ID, AvroOrders::order);
		IntFunction<byte[]> protobuf = records(PROTOBUF.from(), LibrarySerdes.ORDER_ID, ProtobufOrders::order);
		return new Workload("conversions", "Serdes alone: 200,000 orders to or from JSON trees", 1, 5,
				List.of(sluice("from-avro", "Avro to JSON", Work.NONE, BinaryFormats.AVRO.conversions(avro, false)),
						sluice("to-avro", "JSON to Avro", Work.NONE, BinaryFormats.AVRO.conversions(avro, true)),
						sluice("from-protobuf", "Protobuf to JSON", Work.NONE,
								BinaryFormats.PROTOBUF.conversions(protobuf, false)),
						sluice("to-protobuf", "JSON to Protobuf", Work.NONE,
								BinaryFormats.PROTOBUF.conversions(protobuf, true))),
				List.of());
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

	private static <I, O> Work work(Mapping<I, O> mapping, IntFunction<I> order) {
		IntFunction<byte[]> orders = records(mapping.from(), LibrarySerdes.ORDER_ID, order);
		IntFunction<byte[]> invoices = records(mapping.to(), LibrarySerdes.INVOICE_ID,
				(n) -> mapping.function().apply(order.apply(n)));
		return Work.toTopic(
				Input.of(1_000_000, (n) -> new String(orders.apply(n), StandardCharsets.ISO_8859_1)).binary(),
				(n) -> new String(invoices.apply(n), StandardCharsets.ISO_8859_1));
	}

	private static <T> IntFunction<byte[]> records(Class<T> type, int id, IntFunction<T> rows) {
		Serializer<T> writer = LibrarySerdes.serializer(type, id);
		return (n) -> writer.serialize("", rows.apply(n));
	}

}
