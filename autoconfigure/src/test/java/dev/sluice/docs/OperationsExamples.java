package dev.sluice.docs;

import java.util.function.Consumer;

import dev.sluice.autoconfigure.operations.RunEvent;

import org.springframework.context.event.EventListener;

class OperationsExamples {

	private final Consumer<String> alerts;

	OperationsExamples(Consumer<String> alerts) {
		this.alerts = alerts;
	}

	@EventListener
	void onFinished(RunEvent.Finished event) {
		if (event.status().result().deadLettered() > 0) {
			this.alerts.accept(event.run().name() + " has new dead letters");
		}
	}

}
