package dev.sluice.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/** The source that docs/connectors.md builds. */
public final class LineSource extends SourceConnector<String> {

	private final Path file;

	private final String groupId;

	public LineSource(Path file, String groupId) {
		this.file = file;
		this.groupId = groupId;
	}

	@Override
	public String name() {
		return this.file.toString();
	}

	@Override
	public Reader<?, String> open(ReadContext context) {
		try {
			return new LineReader(Files.newBufferedReader(this.file), new Partition(name(), 0), this.groupId, context);
		}
		catch (IOException ex) {
			throw new SluiceException("Cannot open " + this.file, ex);
		}
	}

}
