package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.serde.Jackson3Mapping;
import dev.sluice.serde.JsonMapping;

/**
 * Finds the application's own JSON mapper: Jackson 3's first, then Jackson 2's. Sluice
 * follows the mapper's two features that lose data only if the application sets them.
 */
final class ApplicationMapper {

	private static final String USER = "Sluice's JsonMapping";

	private ApplicationMapper() {
	}

	static JsonMapping find(ConfigurableListableBeanFactory beanFactory) {
		PluginBeans beans = new PluginBeans(beanFactory);
		ClassLoader classLoader = beanFactory.getBeanClassLoader();
		Optional<JsonMapping> jackson3 = ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", classLoader)
				? Jackson3.find(beans) : Optional.empty();
		if (jackson3.isPresent()) {
			boolean truncates = ClassUtils
				.isPresent("org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer", classLoader)
					&& Jackson3Customizers.acceptFloatAsInt(beanFactory);
			return truncates ? jackson3.get().withTruncatedFractions() : jackson3.get();
		}
		return jackson2(beans).map((mapping) -> withJackson2Properties(mapping, beanFactory.getBean(Environment.class)))
			.orElseGet(JsonMapping::standard);
	}

	private static JsonMapping withJackson2Properties(JsonMapping mapping, Environment environment) {
		Map<DeserializationFeature, Boolean> features = Binder.get(environment)
			.bind("spring.jackson2.deserialization", Bindable.mapOf(DeserializationFeature.class, Boolean.class))
			.orElse(Map.of());
		JsonMapping result = features.containsKey(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
				? mapping.withTruncatedFractions() : mapping;
		return features.containsKey(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
				? result.withAdjustedTimeZones() : result;
	}

	private static Optional<JsonMapping> jackson2(PluginBeans beans) {
		// The mappers of XML and YAML are ObjectMappers too.
		List<PluginBean> mappers = beans.automatic(ObjectMapper.class)
			.stream()
			.filter((bean) -> "JSON".equals(((ObjectMapper) bean.instance()).getFactory().getFormatName()))
			.toList();
		return PluginBeans.single(mappers, USER).map((bean) -> JsonMapping.of((ObjectMapper) bean.instance()));
	}

	private static final class Jackson3 {

		static Optional<JsonMapping> find(PluginBeans beans) {
			return PluginBeans.single(beans.automatic(JsonMapper.class), USER)
				.map((bean) -> new Jackson3Mapping((JsonMapper) bean.instance()));
		}

	}

	private static final class Jackson3Customizers {

		/**
		 * The feature is on by default, so a mapper cannot tell whether it was asked for.
		 * The customizers, which also apply Boot's properties, can.
		 */
		static boolean acceptFloatAsInt(ConfigurableListableBeanFactory beanFactory) {
			tools.jackson.databind.DeserializationFeature feature = tools.jackson.databind.DeserializationFeature.ACCEPT_FLOAT_AS_INT;
			JsonMapper.Builder builder = JsonMapper.builder().disable(feature);
			beanFactory.getBeanProvider(JsonMapperBuilderCustomizer.class)
				.orderedStream()
				.forEach((customizer) -> customizer.customize(builder));
			return builder.isEnabled(feature);
		}

	}

}
