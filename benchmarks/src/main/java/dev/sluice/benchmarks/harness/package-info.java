/**
 * How it is measured: the broker, a JVM for each contender, the checks and the report.
 */
@NullMarked
package dev.sluice.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
