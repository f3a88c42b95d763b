/**
 * Sources and destinations as readers and writers of Spring Batch.
 */
@NullMarked
package dev.sluice.batch;

import org.jspecify.annotations.NullMarked;
