package dev.sluice.autoconfigure.operations;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import dev.sluice.flow.Run;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Limits the names under which meters and reports are kept. A run is named after its
 * source by default, so an application that imports a new file each minute would
 * otherwise add meters without end.
 */
final class RunNames {

	static final int LIMIT = 200;

	static final String OTHER = "other";

	private static final Logger logger = LoggerFactory.getLogger(RunNames.class);

	private final Set<String> known = new HashSet<>();

	private final Set<String> declared = ConcurrentHashMap.newKeySet();

	/** Exempts the names of declared streams and networks from the limit. */
	void declare(Set<String> names) {
		this.declared.addAll(names);
	}

	/**
	 * Streams and declared networks always keep their names, since health goes by them.
	 */
	String of(Run run) {
		return (!run.isBounded() || this.declared.contains(run.name()) || admit(run.name())) ? run.name() : OTHER;
	}

	private synchronized boolean admit(String name) {
		if (this.known.size() < LIMIT) {
			this.known.add(name);
		}
		else if (!this.known.contains(name) && this.known.add(OTHER)) {
			logger.warn("Runs have had {} different names, so meters and reports count further ones as '{}'. "
					+ "Give runs of one kind the same name with named(..).", LIMIT, OTHER);
		}
		return this.known.contains(name);
	}

}
