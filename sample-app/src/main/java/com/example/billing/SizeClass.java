package com.example.billing;

import java.math.BigDecimal;

import dev.sluice.json.Field;
import dev.sluice.json.Generator;
import dev.sluice.json.OutputField;
import dev.sluice.json.Processor;
import dev.sluice.json.ProcessorSetup;

import org.springframework.stereotype.Component;

/**
 * The processor {@code size_class} of application.yml: calls an amount small or large.
 */
@Component
class SizeClass implements Generator {

	@Override
	public Processor create(ProcessorSetup setup) {
		Field source = setup.reads(setup.options().text("source_field"));
		OutputField target = setup.writesText(setup.options().text("target_field"));
		BigDecimal largeFrom = setup.options().number("large_from");
		setup.threadSafe();
		return (record) -> {
			BigDecimal amount = record.number(source);
			if (amount != null) {
				record.set(target, (amount.compareTo(largeFrom) >= 0) ? "large" : "small");
			}
		};
	}

}
