package dev.sluice.schema;

import java.util.Optional;
import java.util.concurrent.ExecutionException;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Names the subjects of topics in one client's cluster.
 *
 * @param registry knows the associations
 * @param naming the strategies
 * @param key whether they are subjects of keys
 * @param resolver the Kafka client's cluster id resolver, if it gave one
 */
record SubjectResolver(RegistryClient registry, Naming naming, boolean key, @Nullable ClusterIdResolver resolver) {

	private static final String ANY_CLUSTER = "-";

	/** Returns the subject, unless the strategy needs a record name and there is none. */
	Optional<String> of(String topic, @Nullable String recordName) {
		return named(this.naming.strategy(), topic, Optional.ofNullable(recordName));
	}

	String part() {
		return this.key ? "key" : "value";
	}

	private Optional<String> named(SubjectStrategy strategy, String topic, Optional<String> recordName) {
		String part = part();
		return switch (strategy) {
			case ASSOCIATED -> this.registry.api()
				.associatedSubject(clusterId(), topic, part)
				.or(() -> named(this.naming.fallback(), topic, recordName));
			case TOPIC -> Optional.of(topic + "-" + part);
			case RECORD -> recordName;
			case TOPIC_RECORD -> recordName.map((name) -> topic + "-" + name);
			case NONE -> throw new InvalidConfigurationException("The schema registry associates no subject with the "
					+ part + "s of topic '" + topic + "' in cluster " + clusterId() + ", and the fallback is NONE");
		};
	}

	// A failure must not fall back to the wildcard, which could match
	// another cluster's subject.
	private String clusterId() {
		if (this.naming.clusterId() != null) {
			return this.naming.clusterId();
		}
		if (this.resolver == null) {
			return ANY_CLUSTER;
		}
		String problem = "The subject depends on the Kafka cluster's id, and ";
		try {
			String id = this.resolver.resolve().get();
			if (id == null) {
				throw new RegistryUnavailableException(problem + "no broker has reported it yet", null);
			}
			return id;
		}
		catch (IllegalStateException ex) {
			throw new InvalidConfigurationException(
					problem + "the client that this serde was last given to is closed. Give each client its own serde",
					ex);
		}
		catch (ExecutionException ex) {
			throw new RegistryUnavailableException(problem + "asking for it failed", ex.getCause());
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new RegistryUnavailableException(problem + "the wait for it was interrupted", ex);
		}
	}

	record Naming(SubjectStrategy strategy, SubjectStrategy fallback, @Nullable String clusterId) {

		boolean usesRecordNames() {
			SubjectStrategy last = (this.strategy == SubjectStrategy.ASSOCIATED) ? this.fallback : this.strategy;
			return last == SubjectStrategy.RECORD || last == SubjectStrategy.TOPIC_RECORD;
		}

	}

}
