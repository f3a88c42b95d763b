package dev.sluice.autoconfigure;

import java.lang.reflect.Type;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;

import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * Declares the reflection that Jackson needs on the rows of source and destination beans.
 */
class RowTypeAotProcessor implements BeanRegistrationAotProcessor {

	@Override
	public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
		if (bean.getBeanClass() != KafkaSource.class && bean.getBeanClass() != KafkaDestination.class) {
			return null;
		}
		Type rows = Generics.argument(bean.getBeanType(), 0).getType();
		return (context, code) -> new BindingReflectionHintsRegistrar()
			.registerReflectionHints(context.getRuntimeHints().reflection(), rows);
	}

}
