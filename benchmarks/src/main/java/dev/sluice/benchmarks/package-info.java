/**
 * What is measured: the suites, and the command that runs them.
 */
@NullMarked
package dev.sluice.benchmarks;

import org.jspecify.annotations.NullMarked;
