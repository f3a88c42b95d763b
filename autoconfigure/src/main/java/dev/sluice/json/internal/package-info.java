/**
 * Code that templates, simulations and the auto-configuration share. It is not API.
 */
@NullMarked
package dev.sluice.json.internal;

import org.jspecify.annotations.NullMarked;
