/**
 * The other libraries, each on its defaults and tuned.
 */
@NullMarked
package dev.sluice.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
