package dev.sluice.autoconfigure;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * What a declared source reads or a declared destination writes. An entry has the kind
 * whose property it sets.
 */
enum ConnectorKind {

	TOPIC, QUERY, PATH, TABLE, SQL, DIRECTORY;

	/**
	 * Finds an entry's kind.
	 * @throws SluiceConfigurationException unless it has exactly one kind, and only
	 * options of that kind
	 */
	static ConnectorKind of(Record entry, String prefix) {
		List<RecordComponent> all = List.of(entry.getClass().getRecordComponents());
		List<RecordComponent> set = all.stream().filter((property) -> isSet(property, entry)).toList();
		List<ConnectorKind> kinds = selectedBy(set);
		if (kinds.isEmpty()) {
			throw new SluiceConfigurationException(
					"The property %s.%s is missing.".formatted(prefix, likeliest(selectedBy(all), set)),
					"Set one of " + join(selectedBy(all), ", ") + " under " + prefix + ".");
		}
		if (kinds.size() > 1) {
			throw new SluiceConfigurationException(prefix + " has both " + join(kinds, " and ") + ".",
					"Keep one of them, and declare the other under another name.");
		}
		ConnectorKind kind = kinds.get(0);
		for (RecordComponent option : set) {
			if (!kind.takes(option)) {
				throw new SluiceConfigurationException(
						"The property %s.%s applies to a %s, but this entry has a %s.".formatted(prefix, keyOf(option),
								join(List.of(option.getAnnotation(OptionOf.class).value()), " or "), kind),
						"Remove it. A " + kind + " takes "
								+ join(all.stream().filter(kind::takes).map(ConnectorKind::keyOf).sorted().toList(),
										", ")
								+ ".");
			}
		}
		return kind;
	}

	private static List<ConnectorKind> selectedBy(List<RecordComponent> properties) {
		return Stream.of(values()).filter((kind) -> properties.stream().anyMatch(kind::isSelectedBy)).toList();
	}

	private boolean isSelectedBy(RecordComponent property) {
		return property.getName().equals(toString()) || (this == TOPIC && property.getName().equals("topicPattern"));
	}

	private static ConnectorKind likeliest(List<ConnectorKind> kinds, List<RecordComponent> options) {
		return kinds.stream().filter((kind) -> options.stream().allMatch(kind::takes)).findFirst().orElse(TOPIC);
	}

	private boolean takes(RecordComponent option) {
		OptionOf kinds = option.getAnnotation(OptionOf.class);
		return kinds == null || List.of(kinds.value()).contains(this);
	}

	/** An empty value is not set, so that a profile can change an entry's kind. */
	private static boolean isSet(RecordComponent property, Record entry) {
		return !ObjectUtils.isEmpty(ReflectionUtils.invokeMethod(property.getAccessor(), entry));
	}

	private static String keyOf(RecordComponent property) {
		return DataObjectPropertyName.toDashedForm(property.getName());
	}

	private static String join(List<?> words, String separator) {
		return StringUtils.collectionToDelimitedString(words, separator);
	}

	/** Returns the property that selects this kind. */
	@Override
	public String toString() {
		return name().toLowerCase(Locale.ROOT);
	}

}
