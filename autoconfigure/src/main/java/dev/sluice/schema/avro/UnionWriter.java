package dev.sluice.schema.avro;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

import dev.sluice.schema.internal.MismatchException;

/**
 * Writes a value that does not say which branch of a union it belongs to. A Java record
 * takes the branch of its name. Anything else takes the first branch that it fits, and
 * those that keep it as it is are tried first.
 */
final class UnionWriter implements ValueWriter {

	private final int nullIndex;

	/** An empty cell of a file is empty text, whatever the type of its column. */
	private final boolean emptyTextIsNull;

	private final List<Branch> branches;

	private final List<Branch> branchesForText;

	private final Map<Class<?>, List<Branch>> branchesByClass = new ConcurrentHashMap<>();

	UnionWriter(Schema union, Function<Schema, ValueWriter> compiler) {
		List<Schema> types = union.getTypes();
		this.nullIndex = types.stream().map(Schema::getType).toList().indexOf(Schema.Type.NULL);
		this.branches = IntStream.range(0, types.size())
			.filter((index) -> index != this.nullIndex)
			.mapToObj((index) -> new Branch(index, types.get(index), compiler.apply(types.get(index))))
			.sorted(Comparator.comparingInt(Branch::rank))
			.toList();
		this.emptyTextIsNull = this.nullIndex >= 0 && this.branches.stream().noneMatch(Branch::holdsEmptyText);
		this.branchesForText = this.branches.stream()
			.sorted(Comparator.comparing((branch) -> !branch.holdsText()))
			.toList();
	}

	@Override
	public void writeNull(AvroOutput out) {
		if (this.nullIndex < 0) {
			throw new MismatchException("must not be null");
		}
		out.writeZigZag(this.nullIndex);
	}

	@Override
	public void writePresent(Object value, AvroOutput out, int depth) {
		if (this.emptyTextIsNull && "".equals(value)) {
			writeNull(out);
			return;
		}
		if (this.branches.size() == 1) {
			this.branches.get(0).write(value, out, depth);
			return;
		}
		int mark = out.size();
		MismatchException deepest = new MismatchException("fits no branch of the union");
		for (Branch branch : candidates(value)) {
			try {
				branch.write(value, out, depth);
				return;
			}
			catch (MismatchException ex) {
				if (!out.rewind(mark)) {
					throw new MismatchException("has too many nested unions to try");
				}
				deepest = (ex.depth() > deepest.depth()) ? ex : deepest;
			}
		}
		throw deepest;
	}

	private List<Branch> candidates(Object value) {
		if (value instanceof Record) {
			return this.branchesByClass.computeIfAbsent(value.getClass(),
					(type) -> this.branches.stream()
						.filter((branch) -> JavaRecord.of(type).hasNameOf(branch.schema()))
						.toList());
		}
		return (value instanceof String) ? this.branchesForText : this.branches;
	}

	private record Branch(int index, Schema schema, ValueWriter writer) {

		void write(Object value, AvroOutput out, int depth) {
			out.writeZigZag(this.index);
			this.writer.writePresent(value, out, depth);
		}

		boolean holdsText() {
			return this.schema.getType() == Schema.Type.STRING || this.schema.getType() == Schema.Type.ENUM;
		}

		boolean holdsEmptyText() {
			return this.schema.getType() == Schema.Type.STRING
					? !(this.schema.getLogicalType() instanceof LogicalTypes.Uuid)
					: this.schema.getType() == Schema.Type.BYTES && AvroScalar.of(this.schema) == AvroScalar.BYTES;
		}

		// Floating point rounds a number, and a time would give it another meaning.
		int rank() {
			return switch (this.schema.getType()) {
				case DOUBLE -> 1;
				case FLOAT -> 2;
				case INT, LONG -> AvroScalar.of(this.schema).isTemporal() ? 3 : 0;
				default -> 0;
			};
		}

	}

}
