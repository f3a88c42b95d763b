package dev.sluice.autoconfigure;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;
import org.springframework.kafka.support.serializer.FailedDeserializationInfo;

/**
 * The function of an {@link ErrorHandlingDeserializer} that keeps it from skipping good
 * records while a schema registry is down or refuses the login. Such a failure leaves the
 * consumer's {@code poll}, so the next one reads the record again.
 */
public final class RethrowOutages implements Function<FailedDeserializationInfo, @Nullable Object> {

	/** A listener container polls again at once. */
	private static final Duration PAUSE = Duration.ofSeconds(1);

	@Override
	public @Nullable Object apply(FailedDeserializationInfo failure) {
		// A record's own fault is a SerializationException, which is no ApiException.
		if (failure.getException() instanceof ApiException outage) {
			LockSupport.parkNanos(PAUSE.toNanos());
			throw outage;
		}
		return null;
	}

}
