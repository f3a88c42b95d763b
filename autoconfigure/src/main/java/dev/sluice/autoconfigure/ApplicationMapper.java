package dev.sluice.autoconfigure;

import java.util.List;
import java.util.Optional;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

import dev.sluice.serde.Jackson3Mapping;
import dev.sluice.serde.JsonMapping;

/**
 * Finds the application's own JSON mapper: Jackson 3's first, then Jackson 2's.
 */
final class ApplicationMapper {

	private static final String USER = "Sluice's JsonMapping";

	private ApplicationMapper() {
	}

	static JsonMapping find(PluginBeans beans, @Nullable ClassLoader classLoader) {
		Optional<JsonMapping> jackson3 = ClassUtils.isPresent("tools.jackson.databind.json.JsonMapper", classLoader)
				? Jackson3.find(beans) : Optional.empty();
		return jackson3.or(() -> jackson2(beans)).orElseGet(JsonMapping::standard);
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
			return PluginBeans.single(beans.automatic(tools.jackson.databind.json.JsonMapper.class), USER)
				.map((bean) -> new Jackson3Mapping((tools.jackson.databind.json.JsonMapper) bean.instance()));
		}

	}

}
