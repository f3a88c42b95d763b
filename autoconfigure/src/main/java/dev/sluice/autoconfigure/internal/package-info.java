/**
 * What the auto-configurations share. Not API.
 */
@NullMarked
package dev.sluice.autoconfigure.internal;

import org.jspecify.annotations.NullMarked;
