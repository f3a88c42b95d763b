package dev.sluice.jdbc;

import java.util.Set;

import dev.sluice.flow.spi.RowRefusedException;

/**
 * A column of a synced table, as the catalog describes it.
 *
 * @param index its place among the table's columns, from 0
 * @param type its type, or that of its elements if it is an array
 * @param sqlType the type's name without a length, which a cast can use
 * @param size the most characters, digits or bits, or 0 if there is no limit
 * @param scale the digits after the decimal point, also those of a second
 * @param labels the values of a PostgreSQL enum
 */
record TableColumn(int index, String name, ColumnType type, String sqlType, long size, int scale, Set<String> labels,
		Set<Trait> traits) {

	boolean is(Trait trait) {
		return this.traits.contains(trait);
	}

	/** Whether an insert must give a value. */
	boolean isRequired() {
		return is(Trait.NOT_NULL) && !is(Trait.HAS_DEFAULT) && !is(Trait.NUMBERED) && !is(Trait.GENERATED);
	}

	/** Returns the exception for a value that cannot be converted to this type. */
	RowRefusedException refusal(String expected) {
		return new RowRefusedException("The value for column " + this.name + " must be " + expected);
	}

	/** The catalog queries give one flag for each of these, in this order. */
	enum Trait {

		ARRAY, NOT_NULL, HAS_DEFAULT,

		/** A sequence or an auto-increment fills it. */
		NUMBERED,

		/** It is {@code generated always as identity}, so no update may set it. */
		ALWAYS_NUMBERED,

		/** The database computes it from other columns. */
		GENERATED,

		/** It is part of an index, whose entries have a limited size. */
		INDEXED,

		/** Two texts are equal only if they have the same characters. */
		EXACT_TEXT,

		/** Two ASCII texts are equal only if they differ in case or trailing spaces. */
		CASE_INSENSITIVE_TEXT

	}

}
