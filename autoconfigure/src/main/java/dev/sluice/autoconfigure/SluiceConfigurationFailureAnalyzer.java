package dev.sluice.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

class SluiceConfigurationFailureAnalyzer extends AbstractFailureAnalyzer<SluiceConfigurationException> {

	@Override
	protected FailureAnalysis analyze(Throwable rootFailure, SluiceConfigurationException cause) {
		return new FailureAnalysis(cause.problem(), cause.action(), cause);
	}

}
