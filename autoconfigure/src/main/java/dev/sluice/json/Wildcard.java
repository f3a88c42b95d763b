package dev.sluice.json;

/**
 * One {@code [*]}, shared by those paths of a processor that are the same up to there.
 *
 * @param number names its {@link ElementCursor} in each editor
 * @param array the array whose elements it stands for
 * @param paths the paths inside an element
 */
record Wildcard(int number, Field array, PathTree.Builder paths) {

}
