package dev.sluice.autoconfigure.operations;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

import org.springframework.context.ApplicationEventPublisher;

final class RunEventPublisher implements RunListener {

	private final ApplicationEventPublisher events;

	RunEventPublisher(ApplicationEventPublisher events) {
		this.events = events;
	}

	@Override
	public void started(Run run) {
		this.events.publishEvent(new RunEvent.Started(run));
	}

	@Override
	public void progress(Run run, RunStatus status) {
		this.events.publishEvent(new RunEvent.Progress(run, status));
	}

	@Override
	public void finished(Run run, RunStatus status) {
		this.events.publishEvent(new RunEvent.Finished(run, status));
	}

}
