package dev.sluice.autoconfigure.streams;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.autoconfigure.internal.StartedNetwork;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceRuntime;

/**
 * Matches the entries under {@code sluice.networks} with {@link Network} beans.
 */
final class NetworkBeans {

	private NetworkBeans() {
	}

	/** Checks the names now, and looks up each bean when it is first needed. */
	static List<ManagedNetwork> of(Map<String, NetworkProperties> entries, ListableBeanFactory beans,
			SluiceRuntime runtime) {
		List<ManagedNetwork> networks = new ArrayList<>();
		RelaxedNames.withoutAliases(entries).forEach((key, entry) -> {
			RunOptions options = new RunOptions(RunOptions.prefix("sluice.networks", key), entry, entry.schedule(),
					null);
			beanName(key, options, beans).ifPresent((name) -> networks
				.add(new ManagedNetwork(name, () -> beans.getBean(name, Network.class), options, runtime)));
		});
		beans.getBeansOfType(StartedNetwork.class).values().stream().map(StartedNetwork::beanName).forEach((name) -> {
			if (networks.stream().noneMatch((network) -> network.name().equals(name))) {
				NetworkProperties none = new Binder(List.of()).bindOrCreate("none", NetworkProperties.class);
				networks.add(new ManagedNetwork(name, () -> beans.getBean(name, Network.class),
						new RunOptions(RunOptions.prefix("sluice.networks", name), none, null, null), runtime));
			}
		});
		return networks;
	}

	/**
	 * The entry {@code paid-orders}, or an environment variable, finds
	 * {@code paidOrders}.
	 */
	private static Optional<String> beanName(String key, RunOptions options, ListableBeanFactory beans) {
		List<String> known = List.of(beans.getBeanNamesForType(Network.class));
		List<String> matching = known.contains(key) ? List.of(key)
				: known.stream()
					.filter((name) -> RelaxedNames.bare(name).equals(RelaxedNames.bare(key))
							|| List.of(beans.getAliases(name)).contains(key))
					.toList();
		if (matching.size() == 1) {
			return Optional.of(matching.get(0));
		}
		// A test or a profile may leave the bean out, but a typing mistake would leave it
		// running.
		if (!options.autoStart() && RelaxedNames.closest(RelaxedNames.bare(key), known, 2).isEmpty()) {
			return Optional.empty();
		}
		throw new SluiceConfigurationException(
				"%s names the bean '%s', but there is no Network of that name.".formatted(options.prefix(), key),
				adviceOnMissingBean(RelaxedNames.bare(key), known));
	}

	private static String adviceOnMissingBean(String bareKey, List<String> known) {
		if (bareKey.equals(RelaxedNames.bare(StartedNetwork.OUTBOX_RELAY))) {
			return "That is the outbox's relay. Set sluice.outbox.enabled=true, or remove the entry.";
		}
		return RelaxedNames.closest(bareKey, known, Integer.MAX_VALUE)
			.map((nearest) -> "Did you mean '" + nearest + "'? The Network beans are " + known + ".")
			.orElse("Define a @Bean method of that name that returns a Network.");
	}

}
