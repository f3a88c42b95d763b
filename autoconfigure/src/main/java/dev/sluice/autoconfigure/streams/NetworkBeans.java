package dev.sluice.autoconfigure.streams;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceRuntime;

import org.springframework.beans.factory.ListableBeanFactory;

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
			String prefix = RunOptions.prefix("sluice.networks", key);
			String name = beanName(key, prefix, beans);
			networks.add(new ManagedNetwork(name, () -> beans.getBean(name, Network.class),
					new RunOptions(prefix, entry, entry.schedule(), null), runtime));
		});
		return networks;
	}

	/**
	 * The entry {@code paid-orders}, or an environment variable, finds
	 * {@code paidOrders}.
	 */
	private static String beanName(String key, String prefix, ListableBeanFactory beans) {
		List<String> known = List.of(beans.getBeanNamesForType(Network.class));
		List<String> matching = known.contains(key) ? List.of(key)
				: known.stream()
					.filter((name) -> RelaxedNames.bare(name).equals(RelaxedNames.bare(key))
							|| List.of(beans.getAliases(name)).contains(key))
					.toList();
		if (matching.size() == 1) {
			return matching.get(0);
		}
		throw new SluiceConfigurationException(
				"%s names the bean '%s', but there is no Network of that name.".formatted(prefix, key),
				RelaxedNames.closest(RelaxedNames.bare(key), known, Integer.MAX_VALUE)
					.map((nearest) -> "Did you mean '" + nearest + "'? The Network beans are " + known + ".")
					.orElse("Define a @Bean method of that name that returns a Network."));
	}

}
