/**
 * The engine. It is not API.
 */
@NullMarked
package dev.sluice.flow.internal;

import org.jspecify.annotations.NullMarked;
