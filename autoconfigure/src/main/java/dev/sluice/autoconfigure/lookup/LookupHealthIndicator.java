package dev.sluice.autoconfigure.lookup;

import java.util.LinkedHashMap;
import java.util.Map;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

import dev.sluice.kafka.LookupTable;

/**
 * DOWN while a lookup table has failed or is out of touch, and OUT_OF_SERVICE while one
 * is loading. It never asks a broker.
 */
final class LookupHealthIndicator implements HealthIndicator {

	private final ListableBeanFactory beans;

	LookupHealthIndicator(ListableBeanFactory beans) {
		this.beans = beans;
	}

	@Override
	public Health health() {
		Health.Builder health = new Health.Builder();
		boolean down = false;
		boolean loading = false;
		for (String name : this.beans.getBeanNamesForType(LookupTable.class, false, true)) {
			LookupTable.Status status = this.beans.getBean(name, LookupTable.class).status();
			down |= status.failure() != null;
			loading |= status.state() == LookupTable.State.LOADING;
			health.withDetail(name, detailsOf(status));
		}
		return health.status(down ? Status.DOWN : loading ? Status.OUT_OF_SERVICE : Status.UP).build();
	}

	private static Map<String, Object> detailsOf(LookupTable.Status status) {
		Map<String, Object> details = new LinkedHashMap<>();
		details.put("state", status.state());
		details.put("rows", status.rows());
		details.put("bytes", status.bytes());
		details.put("maxBytes", status.maxBytes());
		if (status.failure() != null) {
			details.put("problem", String.valueOf(status.failure().getMessage()));
		}
		return details;
	}

}
