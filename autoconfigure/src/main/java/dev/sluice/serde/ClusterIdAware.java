package dev.sluice.serde;

/**
 * A serializer or deserializer that needs the id of its client's cluster.
 */
public interface ClusterIdAware {

	/**
	 * Called while the client is built. Keep the resolver, and ask it only when the id is
	 * needed: waiting for it in this method hangs. A later call replaces the resolver. A
	 * serde that was configured with an id ignores it.
	 * @param resolver gives the id of the client's cluster
	 */
	void setClusterIdResolver(ClusterIdResolver resolver);

}
