package dev.sluice.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

import dev.sluice.client.SharedSerdeException;

class SharedSerdeFailureAnalyzer extends AbstractFailureAnalyzer<SharedSerdeException> {

	@Override
	protected FailureAnalysis analyze(Throwable rootFailure, SharedSerdeException cause) {
		return new FailureAnalysis(cause.getMessage(), "Add @Scope(\"prototype\") to the serde's bean.", cause);
	}

}
