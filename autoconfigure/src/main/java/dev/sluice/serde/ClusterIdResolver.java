package dev.sluice.serde;

import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/**
 * Gives the id of the cluster that one client is connected to.
 */
@FunctionalInterface
public interface ClusterIdResolver {

	/**
	 * Asks for the id, and never blocks. Concurrent calls share one resolution.
	 * @return the id, or {@code null} if no broker answered within the client's timeout;
	 * a later call then tries again
	 * @throws IllegalStateException if the client is closed
	 */
	CompletableFuture<@Nullable String> resolve();

}
