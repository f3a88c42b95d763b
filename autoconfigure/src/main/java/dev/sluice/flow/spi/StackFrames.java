package dev.sluice.flow.spi;

import java.security.CodeSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

/**
 * Tells the application's frames in a stack trace from those of Sluice and of libraries.
 */
final class StackFrames {

	private static final List<String> LIBRARIES = List.of("java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.",
			"kotlin.", "kotlinx.", "scala.", "groovy.", "org.codehaus.", "org.springframework.", "org.apache.",
			"org.hibernate.", "org.postgresql.", "org.mariadb.", "org.h2.", "com.mysql.", "com.zaxxer.",
			"com.fasterxml.", "tools.jackson.", "com.google.", "com.networknt.", "io.confluent.", "io.micrometer.",
			"io.netty.", "io.github.resilience4j.", "reactor.", "okhttp3.");

	private static final Map<String, Owner> owners = new ConcurrentHashMap<>();

	private StackFrames() {
	}

	/**
	 * Gives the frames of the code that Sluice called, the innermost first. There are
	 * none if Sluice itself threw.
	 */
	static List<StackTraceElement> aboveSluice(StackTraceElement[] frames) {
		int count = 0;
		while (count < frames.length && ownerOf(frames[count]) != Owner.SLUICE) {
			count++;
		}
		return Arrays.asList(frames).subList(0, count);
	}

	/**
	 * Finds the innermost frame of the application. No list has every library, so the
	 * application is taken to be the organisation whose code was called first.
	 */
	static @Nullable StackTraceElement ofApplication(List<StackTraceElement> frames) {
		StackTraceElement found = null;
		String organisation = "";
		for (int i = frames.size() - 1; i >= 0; i--) {
			StackTraceElement frame = frames.get(i);
			if (ownerOf(frame) == Owner.OTHER && frame.getClassName().startsWith(organisation)) {
				organisation = (found == null) ? organisationOf(frame.getClassName()) : organisation;
				found = frame;
			}
		}
		return found;
	}

	/** Writes a frame as a stack trace does, without its class loader and module. */
	static StringBuilder append(StringBuilder text, StackTraceElement frame) {
		text.append(frame.getClassName()).append('.').append(frame.getMethodName()).append('(');
		text.append(Objects.requireNonNullElse(frame.getFileName(), "Unknown Source"));
		if (frame.getLineNumber() >= 0) {
			text.append(':').append(frame.getLineNumber());
		}
		return text.append(')');
	}

	/** Gives up to two parts of the package, such as {@code com.example.}. */
	private static String organisationOf(String className) {
		int first = className.indexOf('.');
		return className.substring(0, Math.max(first, className.indexOf('.', first + 1)) + 1);
	}

	private static Owner ownerOf(StackTraceElement frame) {
		return owners.computeIfAbsent(frame.getClassName(), (name) -> {
			if (name.startsWith("dev.sluice.") && isInThisJar(name)) {
				return Owner.SLUICE;
			}
			return LIBRARIES.stream().anyMatch(name::startsWith) ? Owner.LIBRARY : Owner.OTHER;
		});
	}

	// The sample application, for one, shares Sluice's package.
	private static boolean isInThisJar(String className) {
		try {
			CodeSource source = Class.forName(className, false, StackFrames.class.getClassLoader())
				.getProtectionDomain()
				.getCodeSource();
			return Objects.equals(source, StackFrames.class.getProtectionDomain().getCodeSource());
		}
		catch (ClassNotFoundException | LinkageError ex) {
			return false;
		}
	}

	private enum Owner {

		SLUICE, LIBRARY, OTHER

	}

}
