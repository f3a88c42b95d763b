package dev.sluice.docs;

import java.util.Locale;

import com.fasterxml.jackson.databind.JsonNode;
import org.springframework.context.annotation.Bean;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Flow;
import dev.sluice.flow.RunResult;
import dev.sluice.json.Field;
import dev.sluice.json.Generator;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonStream;
import dev.sluice.json.OutputField;
import dev.sluice.kafka.LookupTable;

/**
 * The Java in docs/processors.md.
 */
class StreamExamples {

	@Bean
	Generator upperCase() {
		return (setup) -> {
			Field source = setup.reads(setup.options().text("source_field"));
			OutputField target = setup.writesText(setup.options().text("target_field"));
			setup.threadSafe();
			return (record) -> {
				String text = record.string(source);
				if (text != null) {
					record.set(target, text.toUpperCase(Locale.ROOT));
				}
			};
		};
	}

	@Bean
	JsonStream anonymous() {
		JsonChain chain = JsonChain.builder().copyInput().removeField("$.customer").maskField("$.card").build();
		return new JsonStream("anonymous", "orders", "orders-anonymous", chain);
	}

	static JsonChain orderLines(LookupTable<JsonNode> rates) {
		JsonChain chain = JsonChain.builder()
			.filter("status == 'paid'")
			.copyInput()
			.maskField("$.items[*].card")
			.lookup("rates", "$.currency", "$.rate")
			.split("$.items", "$.item")
			.computeField("$.euros", "item.price * rate.euros")
			.build()
			.withLookup("rates", rates::get);
		return chain;
	}

	static RunResult inANetwork(Flow<Order> orders, JsonChain chain, Destination<JsonNode> archive) {
		return orders.through(chain.step(Order.class, JsonNode.class)).linkTo(archive).execute();
	}

	record Order(String customer, String card) {
	}

}
