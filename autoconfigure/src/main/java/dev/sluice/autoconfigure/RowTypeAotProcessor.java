package dev.sluice.autoconfigure;

import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.aot.BeanRegistrationCode;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragments;
import org.springframework.beans.factory.aot.BeanRegistrationCodeFragmentsDecorator;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.ResolvableType;
import org.springframework.javapoet.CodeBlock;
import org.springframework.util.ClassUtils;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Source;
import dev.sluice.kafka.LookupTable;

/**
 * Prepares source, destination and lookup table beans for Spring AOT: declares the
 * reflection that Jackson needs on their rows, and lets a declared one have a row type
 * that is not public.
 */
class RowTypeAotProcessor implements BeanRegistrationAotProcessor {

	@Override
	public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
		Class<?> type = bean.getBeanClass();
		if (Stream.of(Source.class, Destination.class, LookupTable.class)
			.noneMatch((kind) -> kind.isAssignableFrom(type)) || type.getTypeParameters().length != 1) {
			return null;
		}
		ResolvableType rows = Generics.argument(bean.getBeanType(), 0);
		BeanRegistrationAotContribution hints = (context, code) -> new BindingReflectionHintsRegistrar()
			.registerReflectionHints(context.getRuntimeHints().reflection(), rows.getType());
		if (!DeclaredBeanFactory.BEAN_NAME.equals(bean.getMergedBeanDefinition().getFactoryBeanName())) {
			return hints;
		}
		return new BeanRegistrationAotContribution() {

			@Override
			public BeanRegistrationCodeFragments customizeBeanRegistrationCodeFragments(GenerationContext context,
					BeanRegistrationCodeFragments fragments) {
				return new RowTypeByName(fragments);
			}

			@Override
			public void applyTo(GenerationContext context, BeanRegistrationCode code) {
				hints.applyTo(context, code);
			}

		};
	}

	// The code is generated in this package, where a literal of a non-public class would
	// not compile.
	private static final class RowTypeByName extends BeanRegistrationCodeFragmentsDecorator {

		RowTypeByName(BeanRegistrationCodeFragments fragments) {
			super(fragments);
		}

		@Override
		public CodeBlock generateNewBeanDefinitionCode(GenerationContext context, ResolvableType type,
				BeanRegistrationCode code) {
			Class<?> rows = type.getGeneric(0).toClass();
			context.getRuntimeHints().reflection().registerType(rows);
			return CodeBlock.builder()
				.addStatement("$1T $2L = new $1T($3T.class)", RootBeanDefinition.class, BEAN_DEFINITION_VARIABLE,
						type.toClass())
				.addStatement("$L.setTargetType($T.forClassWithGenerics($T.class, $T.resolveClassName($S, null)))",
						BEAN_DEFINITION_VARIABLE, ResolvableType.class, type.toClass(), ClassUtils.class,
						rows.getName())
				.build();
		}

	}

}
