/**
 * The engine. Not a stable API.
 */
@NullMarked
package dev.sluice.flow.internal;

import org.jspecify.annotations.NullMarked;
