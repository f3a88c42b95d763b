package dev.sluice.schema.avro;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.schema.internal.RowTypes;
import dev.sluice.serde.JsonMapping;

/**
 * Finds the Avro schema of each kind of row, and chooses how the row is encoded.
 *
 * @param <T> the type of the rows
 */
final class AvroPayloadWriter<T> implements PayloadWriter<T> {

	private final Type declaredType;

	private final JsonRows<T> json;

	AvroPayloadWriter(Type declaredType, JsonMapping mapping, boolean generatesSchemas) {
		this.declaredType = declaredType;
		this.json = new JsonRows<>(declaredType, mapping);
		if (generatesSchemas) {
			// This refuses a class that Avro cannot hold at start-up.
			RowTypes.concreteClasses(RowTypes.raw(declaredType), List.of())
				.stream()
				.filter((each) -> !isJson(each) && !GenericContainer.class.isAssignableFrom(each)
						&& !(declaredType instanceof ParameterizedType))
				.forEach(ClassSchemas::generate);
		}
	}

	@Override
	public Object typeOf(T row) {
		boolean carriesSchema = !(row instanceof SpecificRecordBase || row instanceof Record)
				&& row instanceof GenericContainer;
		return carriesSchema ? ((GenericContainer) row).getSchema() : row.getClass();
	}

	@Override
	public @Nullable GeneratedSchema generateSchema(T row, boolean subjectPerClass) {
		try {
			Schema schema = schemaOf(row);
			return (schema != null) ? new GeneratedSchema(AvroSchemas.print(schema)) : null;
		}
		catch (ConfigException ex) {
			throw new InvalidConfigurationException(ex.getMessage());
		}
	}

	private @Nullable Schema schemaOf(T row) {
		if (row instanceof GenericContainer container) {
			return container.getSchema();
		}
		if (isJson(row.getClass())) {
			return null;
		}
		if (row instanceof Enum<?> constant) {
			return ClassSchemas.generate(constant.getDeclaringClass());
		}
		Type type = (row instanceof Collection) ? this.declaredType
				: (row instanceof CharSequence) ? String.class : row.getClass();
		return ClassSchemas.generate((row instanceof ByteBuffer) ? ByteBuffer.class : type);
	}

	// Where any object may be written, as by class name, a byte[] is Avro's bytes.
	private boolean isJson(Class<?> type) {
		return JsonRows.isTree(type) || this.declaredType == byte[].class;
	}

	@Override
	public @Nullable String recordName(@Nullable String schema, T row) {
		String given = (schema != null) ? AvroSchemas.fullName(schema) : null;
		if (given != null) {
			return given;
		}
		if (row instanceof GenericContainer container) {
			return container.getSchema().getFullName();
		}
		return (row instanceof Record) ? row.getClass().getPackageName() + "." + row.getClass().getSimpleName() : null;
	}

	@Override
	public Encoder<T> encoder(Supplier<ResolvedSchema> source, String schemaName, T first) {
		Schema schema = AvroSchemas.parse(source.get(), schemaName);
		BiConsumer<T, AvroOutput> writer = writer(schema, first);
		boolean raw = AvroSchemas.isRawBytes(schema);
		return new Encoder<>((row) -> {
			AvroOutput out = new AvroOutput();
			try {
				writer.accept(row, out);
			}
			catch (MismatchException ex) {
				throw ex.whenWriting(schemaName);
			}
			return raw ? out.toInput().readBytes(schema) : out.toByteArray();
		});
	}

	private BiConsumer<T, AvroOutput> writer(Schema schema, T first) {
		if (first instanceof GenericContainer container) {
			return containerWriter(schema, container);
		}
		ValueWriter values = new ValueWriters().compile(schema);
		return isJson(first.getClass()) ? (row, out) -> ValueWriter.write(values, this.json.toTree(row), out, 0)
				: (row, out) -> ValueWriter.write(values, row, out, 0);
	}

	private BiConsumer<T, AvroOutput> containerWriter(Schema schema, GenericContainer first) {
		Schema own = first.getSchema();
		Integer branch = schema.isUnion() ? schema.getIndexNamed(own.getFullName()) : null;
		if (branch != null) {
			BiConsumer<T, AvroOutput> writer = containerWriter(schema.getTypes().get(branch), first);
			return (row, out) -> {
				out.writeZigZag(branch);
				writer.accept(row, out);
			};
		}
		if (schema.isUnion()
				&& schema.getTypes().stream().filter((each) -> each.getType() == own.getType()).count() > 1) {
			return (row, out) -> {
				throw new MismatchException("is " + own.getFullName() + ", which is no branch of the union");
			};
		}
		ValueWriter datums = DatumWriters.forRowsLike(first);
		if (AvroSchemas.print(own).equals(AvroSchemas.print(schema))) {
			return (row, out) -> datums.writePresent(row, out, 0);
		}
		// Plain JSON matches the fields to another schema by name, and converts between
		// the units of logical types.
		ValueReader toJson = new JsonReaders().compile(own);
		ValueWriter fromJson = new ValueWriters().compile(schema);
		return (row, out) -> {
			AvroOutput encoded = new AvroOutput();
			datums.writePresent(row, encoded, 0);
			ValueWriter.write(fromJson, toJson.read(encoded.toInput()), out, 0);
		};
	}

}
