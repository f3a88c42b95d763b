package dev.sluice.json;

/**
 * One {@code [*]}, shared by those paths of a processor that are the same up to there.
 *
 * @param number names its {@link ElementCursor} in each editor
 * @param array the array whose elements it stands for
 * @param paths the paths inside an element
 */
record Wildcard(int number, Field array, PathTree.Builder paths) {

	/** Compiles the first steps of a path, whose last wildcard there is this one. */
	Field field(JsonPath path, int length) {
		return (this.array instanceof OutputField) ? new OutputField(path, length, this, this.paths)
				: new Field(path, length, this, this.paths);
	}

}
