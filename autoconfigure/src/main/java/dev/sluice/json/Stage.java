package dev.sluice.json;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * The processors of a chain up to a split or to its end. Each record that the split makes
 * is the input of the next stage.
 */
final class Stage {

	private final Processor[] processors;

	private final ThreadLocal<RecordEditor> editors;

	private final @Nullable Split split;

	/** The stage after the split, unless no processor follows. */
	private final @Nullable Stage next;

	Stage(List<Processor> processors, ThreadLocal<RecordEditor> editors, @Nullable Split split, @Nullable Stage next) {
		this.processors = processors.toArray(Processor[]::new);
		this.editors = editors;
		this.split = split;
		this.next = next;
	}

	Stage startingWith(Processor first) {
		return new Stage(Stream.concat(Stream.of(first), Stream.of(this.processors)).toList(), this.editors, this.split,
				this.next);
	}

	boolean splits() {
		return this.split != null;
	}

	RecordEditor editor() {
		return this.editors.get();
	}

	/** Gives each output to a consumer, with the record that has its key and routes. */
	void run(JsonRecord record, BiConsumer<JsonRecord, byte[]> outputs) {
		record.editor().load(record.message().value());
		for (Processor processor : this.processors) {
			processor.process(record);
			if (record.isDropped()) {
				return;
			}
		}
		Stage following = this.next;
		if (this.split == null) {
			outputs.accept(record, record.output());
		}
		else if (following == null) {
			this.split.forEachPiece(record, (piece) -> outputs.accept(record, piece));
		}
		else {
			this.split.forEachPiece(record, (piece) -> following.run(record.piece(piece, following.editor()), outputs));
		}
	}

}
