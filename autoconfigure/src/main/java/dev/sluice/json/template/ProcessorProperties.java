package dev.sluice.json.template;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

import dev.sluice.json.TemplateException;
import dev.sluice.json.internal.TextFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@code processor.properties} file, with its librdkafka settings translated for the
 * Java clients.
 *
 * @param consumer the consumer's settings
 * @param producer the producer's settings
 * @param workers {@code processor.worker.threads}
 * @param channelCapacity {@code processor.channel.capacity}, if the file sets it
 * @param queueSize {@code processor.queue.size}
 */
public record ProcessorProperties(Map<String, String> consumer, Map<String, String> producer, int workers,
		OptionalInt channelCapacity, int queueSize) {

	private static final Logger logger = LoggerFactory.getLogger(ProcessorProperties.class);

	/**
	 * Names are logged, so the rest of a secret that was wrapped onto a second line, such
	 * as Base64 that ends in "=", must not count as one.
	 */
	private static final Pattern SETTING_NAME = Pattern.compile("[a-z_-]+(\\.[A-Za-z0-9._-]+)?");

	private static final String CONSUMER = "consumer.";

	private static final String PRODUCER = "producer.";

	private static final String PROCESSOR = "processor.";

	/**
	 * Reads a file.
	 * @param file the file
	 * @param consumerKeys the settings that the Java consumer has
	 * @param producerKeys the settings that the Java producer has
	 * @return its settings
	 * @throws TemplateException if a line is malformed, or a security setting cannot be
	 * translated
	 */
	public static ProcessorProperties read(Path file, Set<String> consumerKeys, Set<String> producerKeys) {
		return TemplateException.at(file.toString(), () -> {
			Map<String, String> all = parse(TextFiles.read(file));
			Map<String, String> own = new HashMap<>(all);
			own.keySet().removeIf((key) -> !key.startsWith(PROCESSOR));
			if (own.keySet().removeAll(Set.of("processor.journal.enabled", "processor.journal.path"))) {
				logger.info("{}: processor.journal.* has no effect, as the group's committed offsets do that job",
						file);
			}
			Map<String, String> consumer = LibrdkafkaSettings.translate(forClient(all, CONSUMER));
			Map<String, String> producer = LibrdkafkaSettings.translate(forClient(all, PRODUCER));
			SortedSet<String> unused = new TreeSet<>(consumer.keySet());
			unused.addAll(producer.keySet());
			consumer.keySet().retainAll(consumerKeys);
			producer.keySet().retainAll(producerKeys);
			unused.removeIf((key) -> consumer.containsKey(key) || producer.containsKey(key));
			unused.forEach(LibrdkafkaSecurity::refuseIfSecurity);
			if (!unused.isEmpty()) {
				logger.warn("{}: the Java clients have no counterpart of {}", file, unused);
			}
			LibrdkafkaSettings.reconcileProducer(producer);
			OptionalInt capacity = own.containsKey(PROCESSOR + "channel.capacity")
					? OptionalInt.of(take(own, "channel.capacity", 1, 1)) : OptionalInt.empty();
			ProcessorProperties properties = new ProcessorProperties(Map.copyOf(consumer), Map.copyOf(producer),
					take(own, "worker.threads", 4, 1), capacity, take(own, "queue.size", 100_000, 1));
			// This is only validated: reading resumes as soon as the queue has room.
			take(own, "queue.slowdown.ms", 10_000, 0);
			if (!own.isEmpty()) {
				throw new TemplateException(new TreeSet<>(own.keySet()).first() + " is unknown",
						"Use processor.worker.threads, .channel.capacity, .queue.size or .queue.slowdown.ms");
			}
			return properties;
		});
	}

	private static Map<String, String> parse(String text) {
		Map<String, String> all = new LinkedHashMap<>();
		List<String> lines = text.lines().map(String::strip).toList();
		for (int i = 0; i < lines.size(); i++) {
			String line = lines.get(i);
			if (line.isEmpty() || line.startsWith("#")) {
				continue;
			}
			String key = line.substring(0, Math.max(line.indexOf('='), 0)).strip();
			if (!SETTING_NAME.matcher(key).matches()) {
				// The line may hold a password, so it is not quoted.
				throw new TemplateException("line " + (i + 1) + " is not a setting",
						"Write it as key=value on one line, with the key in lower case, or start it with #");
			}
			all.put(key, line.substring(line.indexOf('=') + 1).strip());
		}
		return all;
	}

	/** Returns the bare settings and then the client's own, so that the later wins. */
	private static Map<String, String> forClient(Map<String, String> all, String prefix) {
		Map<String, String> settings = new LinkedHashMap<>(all);
		settings.keySet()
			.removeIf((key) -> key.startsWith(CONSUMER) || key.startsWith(PRODUCER) || key.startsWith(PROCESSOR));
		all.forEach((key, value) -> {
			if (key.startsWith(prefix)) {
				settings.remove(key.substring(prefix.length()));
				settings.put(key.substring(prefix.length()), value);
			}
		});
		return settings;
	}

	private static int take(Map<String, String> own, String name, int fallback, int least) {
		String value = own.remove(PROCESSOR + name);
		long number = (value != null) ? LibrdkafkaSettings.number(PROCESSOR + name, value) : fallback;
		if (number < least || number > Integer.MAX_VALUE) {
			throw new TemplateException(PROCESSOR + name + " is " + value,
					"Make it a number from " + least + " to " + Integer.MAX_VALUE);
		}
		return (int) number;
	}

	/** Lists the names of the settings, without their values. */
	@Override
	public String toString() {
		return "ProcessorProperties[consumer=" + this.consumer.keySet() + ", producer=" + this.producer.keySet() + "]";
	}

}
