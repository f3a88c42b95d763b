package dev.sluice.autoconfigure.streams;

import dev.sluice.json.TemplateException;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

class TemplateFailureAnalyzer extends AbstractFailureAnalyzer<TemplateException> {

	@Override
	protected FailureAnalysis analyze(Throwable rootFailure, TemplateException cause) {
		return new FailureAnalysis("The streams have a mistake: " + cause.problem() + ".", cause.fix() + ".", cause);
	}

}
