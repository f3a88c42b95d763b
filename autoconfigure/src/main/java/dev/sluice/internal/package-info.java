/**
 * Small helpers that any package may use. They are not API.
 */
@NullMarked
package dev.sluice.internal;

import org.jspecify.annotations.NullMarked;
