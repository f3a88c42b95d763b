package dev.sluice.json;

import java.util.Arrays;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;

/**
 * Makes one record for each element of an array in the output. The rest of the record is
 * assembled once, with a gap that each element fills.
 */
final class Split {

	/** Marks the gap. No JSON text has this byte. */
	private static final byte[] GAP = { 0 };

	private final OutputField array;

	private final @Nullable OutputField target;

	private final WhenAbsent onEmpty;

	private final String noElement;

	private Split(OutputField array, @Nullable OutputField target, WhenAbsent onEmpty) {
		this.array = array;
		this.target = target;
		this.onEmpty = onEmpty;
		this.noElement = "There is no element to split at " + array;
	}

	/** The generator. The stage that it ends calls {@link #forEachPiece}. */
	static Processor create(ProcessorSetup setup) {
		Options options = setup.options();
		JsonPath path = EditPathParser.parse(options.text("field"));
		JsonPath array = (path.wildcards() == 1 && path.elements().size() == path.size()) ? path.prefix(path.size() - 1)
				: path;
		JsonPath target = JsonPath.parse(options.text("target_field", "$"));
		if (array.wildcards() + target.wildcards() > 0) {
			throw new TemplateException("it has a [*] on the way to its array or its target",
					"Split the outer array first, and then the inner one");
		}
		WhenAbsent onEmpty = WhenAbsent.of(options, "on_empty", WhenAbsent.DROP);
		if (onEmpty == WhenAbsent.KEEP && target.size() == 0) {
			throw new TemplateException("it has on_empty: keep, but without a target_field only elements go on",
					"Add a target_field, or remove on_empty");
		}
		Processor copy = setup.declarations().conflicts.isUsed() ? (record) -> {
		} : BuiltInGenerators.COPY_INPUT.create(setup);
		Declarations chain = setup.declarations();
		chain.conflicts.edit(array);
		chain.leaks.split(setup.name(), array, target);
		chain.split = new Split(chain.fields.outputArray(array),
				(target.size() > 0) ? chain.fields.output(target) : null, onEmpty);
		return copy;
	}

	void forEachPiece(JsonRecord record, Consumer<byte[]> next) {
		RecordEditor editor = record.editor();
		int[] spans = spans(editor.buffer.bytes, editor.findArray(this.array, "split"), record.work());
		if (this.target != null) {
			record.remove(this.array);
		}
		if (spans.length == 0) {
			this.onEmpty.apply(record, this.noElement);
			if (!record.isDropped()) {
				next.accept(record.output());
			}
			return;
		}
		byte[] rest = GAP;
		if (this.target != null) {
			record.put(this.target, GAP);
			rest = record.output();
		}
		record.work().countPieces(0, (long) (spans.length / 2) * rest.length + spans[spans.length - 1] - spans[0]);
		int gap = rest.length - 1;
		while (rest[gap] != GAP[0]) {
			gap--;
		}
		for (int i = 0; i < spans.length; i += 2) {
			int length = spans[i + 1] - spans[i];
			record.outputLimit().check((long) rest.length - 1 + length);
			byte[] piece = Arrays.copyOf(rest, rest.length - 1 + length);
			System.arraycopy(editor.buffer.bytes, spans[i], piece, gap, length);
			System.arraycopy(rest, gap + 1, piece, gap + length, rest.length - gap - 1);
			next.accept(piece);
		}
	}

	/** Returns the start and the end of each element. */
	private static int[] spans(byte[] bytes, @Nullable PathValue array, WorkLimit work) {
		int[] spans = new int[16];
		int used = 0;
		int start = (array != null) ? ElementCursor.firstElement(bytes, array.start) : ElementCursor.END;
		while (start != ElementCursor.END) {
			work.countPieces(1, 0);
			spans = (used < spans.length) ? spans : Arrays.copyOf(spans, 2 * used);
			spans[used++] = start;
			spans[used++] = JsonScanner.end(bytes, start);
			start = ElementCursor.nextElement(bytes, spans[used - 1]);
		}
		return Arrays.copyOf(spans, used);
	}

}
