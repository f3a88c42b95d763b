/**
 * Sources, steps and destinations, joined into networks that run.
 */
@NullMarked
package dev.sluice.flow;

import org.jspecify.annotations.NullMarked;
