/**
 * Reads the files of kafka-json-processor: templates and {@code processor.properties}.
 */
@NullMarked
package dev.sluice.json.template;

import org.jspecify.annotations.NullMarked;
