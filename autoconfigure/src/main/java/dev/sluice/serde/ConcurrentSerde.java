package dev.sluice.serde;

/**
 * Marks a serializer or deserializer that many threads may call at once. Sources and
 * destinations call any other from one thread at a time, unless workers were asked for.
 */
public interface ConcurrentSerde {

}
