package dev.sluice.json.template;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import dev.sluice.json.TemplateException;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML into maps, lists and strings. No scalar is interpreted: {@code 007} and
 * {@code no} stay what they are.
 */
final class StringYamlParser {

	private static final String HOW_TO_FIX = "Use plain spaces, not tabs or no-break spaces, and put paths and patterns in single quotes";

	// Each node is converted once, so aliases cannot multiply the work. An empty value
	// marks a node whose conversion has not finished.
	private final IdentityHashMap<Node, Optional<Object>> converted = new IdentityHashMap<>();

	private StringYamlParser() {
	}

	static Map<String, Object> parse(String text) {
		List<Node> documents = new ArrayList<>();
		try {
			new Yaml().composeAll(new StringReader(text)).forEach(documents::add);
		}
		catch (MarkedYAMLException ex) {
			throw new TemplateException(line(ex.getProblemMark()) + " is not valid YAML: " + ex.getProblem(),
					HOW_TO_FIX);
		}
		catch (YAMLException ex) {
			throw new TemplateException("it is not valid YAML: " + ex.getMessage(), HOW_TO_FIX);
		}
		documents.removeIf((document) -> document instanceof ScalarNode scalar && scalar.getValue().isEmpty());
		if (documents.size() != 1 || !(documents.get(0) instanceof MappingNode root)) {
			throw new TemplateException("it is not one YAML document with options",
					"Write one document that has a list named streams");
		}
		return new StringYamlParser().map(root);
	}

	private Object convert(Node node) {
		if (node instanceof ScalarNode scalar) {
			return scalar.getValue();
		}
		Optional<Object> known = this.converted.putIfAbsent(node, Optional.empty());
		if (known != null) {
			return known.orElseThrow(() -> new TemplateException(
					line(node.getStartMark()) + " has an anchor that contains itself", "Remove the alias"));
		}
		Object value = (node instanceof SequenceNode list) ? list.getValue().stream().map(this::convert).toList()
				: map((MappingNode) node);
		this.converted.put(node, Optional.of(value));
		return value;
	}

	private Map<String, Object> map(MappingNode node) {
		Map<String, Object> own = new LinkedHashMap<>();
		List<Object> merged = new ArrayList<>();
		for (NodeTuple entry : node.getValue()) {
			if (!(entry.getKeyNode() instanceof ScalarNode key)) {
				throw new TemplateException(line(node.getStartMark()) + " has a key that is not text", HOW_TO_FIX);
			}
			Object value = convert(entry.getValueNode());
			if (Tag.MERGE.equals(key.getTag())) {
				merged.addAll((value instanceof List<?> several) ? several : List.of(value));
			}
			else if (own.put(key.getValue(), value) != null) {
				throw new TemplateException(line(key.getStartMark()) + " repeats " + key.getValue(),
						"Remove one, or start a new item with \"- \"");
			}
		}
		for (Object defaults : merged) {
			if (!(defaults instanceof Map<?, ?> map)) {
				throw new TemplateException(line(node.getStartMark()) + " merges something that has no options",
						"Give << an alias of a map");
			}
			map.forEach((key, value) -> own.putIfAbsent(key.toString(), value));
		}
		return own;
	}

	private static String line(Mark mark) {
		return "line " + (mark.getLine() + 1);
	}

}
