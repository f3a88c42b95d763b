/**
 * Spring Boot auto-configuration: builders, plug-ins, sources and destinations as beans.
 */
@NullMarked
package dev.sluice.autoconfigure;

import org.jspecify.annotations.NullMarked;
