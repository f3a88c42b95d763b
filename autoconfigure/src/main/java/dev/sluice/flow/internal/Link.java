package dev.sluice.flow.internal;

import java.util.List;

import dev.sluice.flow.Destination;

/**
 * One way from the source to a destination.
 *
 * @param path the steps on the way; links that share a step share the very instance
 * @param destination the end
 */
public record Link(List<Step> path, Destination<?> destination) {

}
