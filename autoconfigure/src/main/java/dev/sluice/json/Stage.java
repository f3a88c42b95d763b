package dev.sluice.json;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * The processors of a chain up to a split or to its end. Each record that the split makes
 * is the input of the next stage.
 *
 * @param processors the processors, in order
 * @param editors the editor of each thread
 * @param split the split that ends the stage
 * @param next the stage after that split, unless no processor follows
 */
record Stage(List<Processor> processors, ThreadLocal<RecordEditor> editors, @Nullable Split split,
		@Nullable Stage next) {

	Stage startingWith(Processor first) {
		return new Stage(Stream.concat(Stream.of(first), this.processors.stream()).toList(), this.editors, this.split,
				this.next);
	}

	/** Gives each output to a consumer, with the record that has its key and routes. */
	void run(JsonRecord record, BiConsumer<JsonRecord, byte[]> outputs) {
		record.editor().load(record.message().value());
		for (int i = 0; i < this.processors.size(); i++) {
			this.processors.get(i).process(record);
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
			this.split.forEachPiece(record,
					(piece) -> following.run(record.piece(piece, following.editors.get()), outputs));
		}
	}

}
