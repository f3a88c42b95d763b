package dev.sluice.json.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

import dev.sluice.json.TemplateException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the files that people write: UTF-8, or what a byte order mark says.
 */
public final class TextFiles {

	private TextFiles() {
	}

	/**
	 * Reads a whole file.
	 * @param file opens it
	 * @return its text
	 * @throws TemplateException if it cannot be read or decoded
	 */
	public static String read(Opener file) {
		try (Reader reader = new UnicodeReader(file.open())) {
			StringWriter text = new StringWriter();
			reader.transferTo(text);
			return text.toString();
		}
		catch (CharacterCodingException ex) {
			throw new TemplateException("the file is not UTF-8", "Save it as UTF-8");
		}
		catch (IOException ex) {
			throw new TemplateException((ex instanceof NoSuchFileException) ? "there is no such file"
					: "the file cannot be read (" + ex + ")", "Check its location", ex);
		}
	}

	public static String read(Path file) {
		return read(() -> Files.newInputStream(file));
	}

	/** Opens a file, wherever it is. */
	@FunctionalInterface
	public interface Opener {

		InputStream open() throws IOException;

	}

}
