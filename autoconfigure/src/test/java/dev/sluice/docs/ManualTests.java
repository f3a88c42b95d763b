package dev.sluice.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keeps the README and the manual true to the code.
 */
class ManualTests {

	private static final Path ROOT = Path.of("..");

	private static final Pattern JAVA = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);

	private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

	private static final String SOURCES = Stream.of("autoconfigure/src", "sample-app/src", ".ci")
		.flatMap((folder) -> files(folder, ".java"))
		.map((file) -> withoutSpace(read(file)))
		.collect(Collectors.joining("\n"));

	static Stream<Path> pages() {
		return Stream.concat(Stream.of(ROOT.resolve("README.md")), files("docs", ".md"));
	}

	@ParameterizedTest
	@MethodSource("pages")
	void everyJavaExampleIsCodeThatCompiles(Path page) {
		assertThat(JAVA.matcher(read(page))
			.results()
			.map((block) -> block.group(1))
			.filter((code) -> !SOURCES.contains(withoutSpace(code)))).isEmpty();
	}

	@ParameterizedTest
	@MethodSource("pages")
	void everyLinkLeadsSomewhere(Path page) {
		Matcher link = LINK.matcher(read(page));
		while (link.find()) {
			Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
			assertThat(target).exists();
			if (link.group(2) != null) {
				assertThat(anchorsOf(target)).contains(link.group(2));
			}
		}
	}

	@Test
	void theReadmeListsEveryPage() {
		assertThat(read(ROOT.resolve("README.md")))
			.contains(files("docs", ".md").map((page) -> "docs/" + page.getFileName()).toList());
	}

	private static Stream<String> anchorsOf(Path page) {
		return read(page).lines()
			.filter((line) -> line.startsWith("#"))
			.map((line) -> line.replaceAll("[^\\w -]", "").trim().toLowerCase(Locale.ROOT).replace(' ', '-'));
	}

	private static String withoutSpace(String text) {
		return text.replaceAll("\\s", "");
	}

	private static Stream<Path> files(String folder, String ending) {
		try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
			return all.filter((file) -> file.toString().endsWith(ending)).toList().stream();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private static String read(Path file) {
		try {
			return Files.readString(file);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
