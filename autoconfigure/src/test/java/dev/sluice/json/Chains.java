package dev.sluice.json;

import java.util.Map;

import dev.sluice.json.template.Template;

/**
 * Compiles chains that are written as in a template, with ~ between processors.
 */
final class Chains {

	private Chains() {
	}

	static JsonChain of(String processors) {
		String list = "{ generator: " + processors.replace("~", " }, { generator: ") + " }";
		return Template
			.parse("streams: [ { input_topic: a, output_topic: b, processors: [ " + list + " ] } ]", Map.of())
			.get(0)
			.chain();
	}

}
