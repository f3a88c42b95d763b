package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

import com.fasterxml.jackson.databind.JsonNode;

import dev.sluice.serde.JsonException;

/**
 * A compiled expression, as {@code compute_field} and conditions use it. Thread-safe.
 */
final class Expression {

	private final String text;

	private final Term term;

	private final List<Field> fields = new ArrayList<>();

	/**
	 * Compiles an expression, and declares its reads.
	 * @param text the expression
	 * @param setup its processor's setup
	 * @param self the root, or the elements of the output whose fields its names are
	 */
	Expression(String text, ProcessorSetup setup, JsonPath self) {
		this.text = text.strip();
		ExpressionCompiler compiler = new ExpressionCompiler(setup.declarations().fields, (path) -> {
			Field field = (path.wildcards() > 0) ? setup.reads(path, true) : setup.readsWritten(path);
			this.fields.add(field);
			return field;
		});
		this.term = atStartUp(() -> compiler.compile(this.text, self));
	}

	private <T> T atStartUp(Supplier<T> work) {
		try {
			return work.get();
		}
		catch (JsonRecordException ex) {
			throw new TemplateException("the expression " + this.text + " fails for every record: " + ex.getMessage(),
					"Correct it");
		}
	}

	Predicate<JsonRecord> asCondition() {
		BiPredicate<JsonRecord, JsonNode> test = atStartUp(() -> Terms.test(this.term));
		return (record) -> {
			try {
				return test.test(record, Values.NULL);
			}
			catch (JsonRecordException | JsonException ex) {
				throw failure(ex);
			}
		};
	}

	/** Declares the write of the result, with the values that it can give away. */
	OutputField declareWrite(ProcessorSetup setup, JsonPath path) {
		Declarations chain = setup.declarations();
		if (this.fields.stream().anyMatch((field) -> field instanceof OutputField && field.path.contains(path))) {
			// What was written inside is used, and so not erased by mistake.
			chain.conflicts.forgetInside(path);
		}
		OutputField target = setup.adds(path, OutputChange.Effect.REPLACES);
		this.term.copies()
			.forEach((copy) -> chain.leaks.copied(copy.between(copy.source(), path.append(copy.target()))));
		return target;
	}

	void write(JsonRecord record, OutputField target) {
		try {
			JsonNode value = this.term.evaluate(record, Values.NULL);
			if (value.isNumber()) {
				record.put(target, Values.text(value, record.work()).getBytes(StandardCharsets.US_ASCII));
			}
			else if (value.isTextual()) {
				record.set(target, value.textValue());
			}
			else {
				record.work().countTree(value);
				record.set(target, value);
			}
		}
		catch (JsonRecordException | JsonException ex) {
			throw failure(ex);
		}
	}

	private JsonRecordException failure(RuntimeException cause) {
		return new JsonRecordException("The expression " + this.text + " fails: " + cause.getMessage());
	}

}
