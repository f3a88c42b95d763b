package dev.sluice.schema.avro;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets the precision and scale of a Java record's {@code BigDecimal} in its generated
 * Avro schema. Without it they are 38 and 9.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface AvroDecimal {

	/**
	 * Returns the precision.
	 * @return the most digits in all
	 */
	int precision();

	/**
	 * Returns the scale.
	 * @return the digits after the decimal point
	 */
	int scale();

}
