package dev.sluice.flow.contract;

import java.util.List;
import java.util.concurrent.Callable;

import dev.sluice.flow.Destination;

/**
 * An empty destination for one test, and the way to look into it.
 *
 * @param <T> the type of the rows
 * @param destination the destination
 * @param committedRows reads the rows as another program would see them: in the order of
 * writing, and with all duplicates
 */
public record DestinationFixture<T>(Destination<T> destination, Callable<List<T>> committedRows) {

}
