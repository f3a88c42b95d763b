package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes each of its resources exactly once, however often Kafka closes a plug-in.
 */
final class OwnedResources implements AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(OwnedResources.class);

	private final List<Object> open = new ArrayList<>();

	synchronized void adopt(Object resource) {
		if (indexOf(resource) < 0) {
			this.open.add(resource);
		}
	}

	/** Closes one resource ahead of the others, unless it is closed already. */
	void release(Object resource) {
		synchronized (this) {
			int index = indexOf(resource);
			if (index < 0) {
				return;
			}
			this.open.remove(index);
		}
		closeLogged(resource);
	}

	@Override
	public void close() {
		List<Object> remaining;
		synchronized (this) {
			remaining = new ArrayList<>(this.open);
			this.open.clear();
		}
		Collections.reverse(remaining);
		remaining.forEach(OwnedResources::closeLogged);
	}

	private int indexOf(Object resource) {
		return IntStream.range(0, this.open.size()).filter((i) -> this.open.get(i) == resource).findFirst().orElse(-1);
	}

	private static void closeLogged(Object resource) {
		try {
			if (resource instanceof AutoCloseable closeable) {
				closeable.close();
			}
			else if (resource instanceof AuthenticateCallbackHandler handler) {
				handler.close();
			}
		}
		catch (Exception ex) {
			logger.warn("Could not close {}", resource.getClass().getName(), ex);
		}
	}

}
