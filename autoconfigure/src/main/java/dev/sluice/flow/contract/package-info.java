/**
 * Tests that any source or destination can be put through. Start with
 * {@link dev.sluice.flow.contract.ConnectorContract}, which needs JUnit 5 or newer.
 */
@NullMarked
package dev.sluice.flow.contract;

import org.jspecify.annotations.NullMarked;
