package dev.sluice.autoconfigure.internal;

import dev.sluice.autoconfigure.DestinationProperties;
import dev.sluice.autoconfigure.SourceProperties;
import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;

/**
 * Builds the declared sources and destinations that use a database. There is such a bean
 * only if the application has spring-jdbc.
 */
public interface DatabaseConnectors {

	Source<?> source(String prefix, SourceProperties properties, SluiceRuntime runtime);

	Destination<?> destination(String prefix, DestinationProperties properties);

}
