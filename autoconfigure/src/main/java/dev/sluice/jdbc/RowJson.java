package dev.sluice.jdbc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape;

/**
 * Writes a query's rows as JSON, under the names that the mapper gives the properties of
 * their class. Not thread-safe.
 */
final class RowJson {

	private static final JsonFactory FACTORY = new JsonFactoryBuilder()
		.enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
		.rootValueSeparator((String) null)
		.build();

	private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();

	private final JsonGenerator generator;

	private final List<JsonField> fields;

	private final List<JsonField> key;

	RowJson(List<QueryColumn> columns, List<String> key, Class<?> rowClass, JsonMapping mapping) {
		this.fields = fieldsOf(columns, rowClass, mapping);
		this.key = key.stream().map((name) -> JsonField.of(QueryColumn.require(columns, name, "key"))).toList();
		try {
			this.generator = FACTORY.createGenerator(this.buffer);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private static List<JsonField> fieldsOf(List<QueryColumn> columns, Class<?> rowClass, JsonMapping mapping) {
		boolean dynamic = rowClass == byte[].class || rowClass == String.class || JsonTrees.of(rowClass) != null;
		List<JsonShape.Property> properties = dynamic ? List.of() : mapping.shapeOf(rowClass).properties();
		List<JsonField> fields = new ArrayList<>();
		List<QueryColumn> others = new ArrayList<>(columns);
		for (JsonShape.Property property : properties) {
			Member member = property.member();
			String javaName = (member != null) ? member.getName().replaceFirst("^(get|is)(?=[A-Z])", "")
					: property.name();
			Optional<QueryColumn> found = QueryColumn.find(columns, property.name())
				.or(() -> QueryColumn.find(columns, javaName));
			if (found.isPresent() || property.required() || isComponent(rowClass, javaName)) {
				QueryColumn column = found
					.orElseGet(() -> QueryColumn.require(columns, property.name(), rowClass.getSimpleName()));
				fields.add(new JsonField(new SerializedString(property.name()), column,
						ColumnJson.of(column, typeOf(member))));
				others.remove(column);
			}
		}
		// Aliases, setters without a getter and type ids are not among the properties.
		others.forEach((column) -> fields.add(JsonField.of(column)));
		return fields;
	}

	private static boolean isComponent(Class<?> rowClass, String name) {
		return rowClass.isRecord()
				&& Stream.of(rowClass.getRecordComponents()).anyMatch((component) -> component.getName().equals(name));
	}

	private static Class<?> typeOf(@Nullable Member member) {
		ResolvableType type = (member instanceof Method getter) ? ResolvableType.forMethodReturnType(getter)
				: ((member instanceof Field field) ? ResolvableType.forField(field) : ResolvableType.NONE);
		return ClassUtils
			.resolvePrimitiveIfNecessary(((type.toClass() == Optional.class) ? type.getGeneric() : type).toClass());
	}

	byte[] valueOf(ResultSet row) throws SQLException {
		return write(this.fields, row);
	}

	byte @Nullable [] keyOf(ResultSet row) throws SQLException {
		if (this.key.size() != 1) {
			return this.key.isEmpty() ? null : write(this.key, row);
		}
		QueryColumn column = this.key.get(0).column();
		if (column.isBinary()) {
			return row.getBytes(column.index());
		}
		String text = row.getString(column.index());
		return (text != null) ? text.getBytes(StandardCharsets.UTF_8) : null;
	}

	private byte[] write(List<JsonField> written, ResultSet row) throws SQLException {
		try {
			this.buffer.reset();
			this.generator.writeStartObject();
			for (JsonField field : written) {
				this.generator.writeFieldName(field.name());
				field.value().write(row, field.column().index(), this.generator);
			}
			this.generator.writeEndObject();
			this.generator.flush();
			return this.buffer.toByteArray();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private record JsonField(SerializedString name, QueryColumn column, ColumnJson value) {

		static JsonField of(QueryColumn column) {
			return new JsonField(new SerializedString(column.field()), column, ColumnJson.of(column, Object.class));
		}

	}

}
