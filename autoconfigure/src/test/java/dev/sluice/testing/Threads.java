package dev.sluice.testing;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The threads of this JVM.
 */
public final class Threads {

	private Threads() {
	}

	/** Asks for no stack traces, which would stop every other test for a moment. */
	public static Stream<String> names() {
		ThreadMXBean threads = ManagementFactory.getThreadMXBean();
		return Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
			.filter(Objects::nonNull)
			.map(ThreadInfo::getThreadName);
	}

}
