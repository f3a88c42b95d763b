package dev.sluice.serde;

/**
 * Marks an exception whose message holds no data and no secrets. Runs repeat such a
 * message in errors, logs and dead letters, and name only the class of any other.
 */
public interface SafeToQuote {

}
