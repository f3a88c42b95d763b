/**
 * Chains of processors that reshape JSON records in one pass over their bytes.
 */
@NullMarked
package dev.sluice.json;

import org.jspecify.annotations.NullMarked;
