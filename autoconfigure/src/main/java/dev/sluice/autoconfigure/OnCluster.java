package dev.sluice.autoconfigure;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives an injected client builder the settings of a cluster under
 * {@code sluice.clusters}, in place of {@code spring.kafka.*}.
 */
@Target({ ElementType.FIELD, ElementType.PARAMETER })
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface OnCluster {

	/**
	 * Names the cluster.
	 * @return a name under {@code sluice.clusters}
	 */
	String value();

}
