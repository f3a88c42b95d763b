package dev.sluice.flow.internal;

import dev.sluice.flow.Message;

/**
 * A step or destination with all that follows it, wired for one run.
 */
@FunctionalInterface
interface Node {

	void accept(Message<Object> message, Item item);

}
