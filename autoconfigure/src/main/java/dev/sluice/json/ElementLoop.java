package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Calls a processor for each index of the array that it writes in, and of the arrays that
 * it reads beside that one. It then puts the new array in the output.
 */
final class ElementLoop implements Processor {

	private final Wildcard written;

	private final Wildcard[] read;

	private final Processor body;

	private ElementLoop(Wildcard written, List<Wildcard> read, Processor body) {
		this.written = written;
		this.read = read.toArray(Wildcard[]::new);
		this.body = body;
	}

	@Override
	public void process(JsonRecord record) {
		RecordEditor editor = record.editor();
		OutputField field = (OutputField) this.written.array();
		PathValue array = editor.findArray(field, field.refusesOtherShapes ? "edit" : null);
		ElementCursor target = editor.cursor(this.written);
		target.start(array);
		for (Wildcard wildcard : this.read) {
			editor.cursor(wildcard).start(editor.findArray(wildcard.array(), null));
		}
		while (advance(editor, target) && !record.isDropped()) {
			this.body.process(record);
			target.collect();
		}
		target.stop();
		for (Wildcard wildcard : this.read) {
			editor.cursor(wildcard).stop();
		}
		if (array == null && target.hasCollected()) {
			// The new array must not replace a value of another kind.
			editor.findArray(field, "write");
		}
		if (array != null || target.hasCollected()) {
			PathValue result = target.collectedArray();
			editor.put(field, result.start, result.end);
		}
	}

	private boolean advance(RecordEditor editor, ElementCursor target) {
		boolean any = target.advance();
		for (Wildcard wildcard : this.read) {
			any |= editor.cursor(wildcard).advance();
		}
		return any;
	}

	/** Collects the fields of one processor, and nests a loop for each wildcard. */
	static final class Builder {

		private final List<Field> read = new ArrayList<>();

		private final List<OutputField> changed = new ArrayList<>();

		private boolean writes;

		Field read(Field field) {
			this.read.add(field);
			return field;
		}

		OutputField edited(OutputField field) {
			this.changed.add(field);
			return field;
		}

		OutputField written(OutputField field) {
			this.writes = true;
			return edited(field);
		}

		/**
		 * Wraps the processor.
		 * @param body the processor
		 * @param mustExist is told of the elements that a write needs and cannot create
		 * @return the loops, or the processor itself if it needs none
		 */
		Processor build(Processor body, Consumer<JsonPath> mustExist) {
			if (this.changed.isEmpty()) {
				return body;
			}
			OutputField first = this.changed.get(0);
			for (OutputField other : this.changed) {
				if (!Objects.equals(other.wildcard, first.wildcard)) {
					throw new TemplateException(first + " and " + other + " differ before their last [*]",
							"Change each array in a processor of its own");
				}
			}
			List<Wildcard> levels = first.wildcards();
			Processor loop = body;
			for (int level = levels.size() - 1; level >= 0; level--) {
				Wildcard written = levels.get(level);
				List<Wildcard> beside = readAt(level).filter((each) -> !each.equals(written)).distinct().toList();
				if (this.writes && beside.isEmpty()) {
					Field array = written.array();
					mustExist.accept(first.path.prefix(array.firstStep + array.positions.length + 1));
					array.refuseOtherShapes();
				}
				loop = new ElementLoop(written, beside, loop);
			}
			return loop;
		}

		private Stream<Wildcard> readAt(int level) {
			return this.read.stream().flatMap((field) -> field.wildcards().stream().skip(level).limit(1));
		}

	}

}
