package dev.sluice.autoconfigure.jdbc;

import java.util.List;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.SluiceConfigurationException;

/**
 * Finds the data source of a declared query, table or outbox.
 */
final class DataSourceBeans {

	private final ListableBeanFactory beans;

	DataSourceBeans(ListableBeanFactory beans) {
		this.beans = beans;
	}

	/** Returns the bean of that name, or without a name the only or primary one. */
	DataSource find(String prefix, @Nullable String name) {
		List<String> known = List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(this.beans, DataSource.class));
		if (known.isEmpty()) {
			throw new SluiceConfigurationException(prefix + " needs a database, but there is no DataSource bean.",
					"Add spring-boot-starter-jdbc and the database's driver, and set spring.datasource.url.");
		}
		String choose = "Set " + prefix + ".data-source to one of " + known + ".";
		if (!StringUtils.hasText(name)) {
			return this.beans.getBeanProvider(DataSource.class).getIfUnique(() -> {
				throw new SluiceConfigurationException(
						prefix + " needs a database, but none of the DataSource beans is the primary one.", choose);
			});
		}
		if (!this.beans.containsBean(name) || !this.beans.isTypeMatch(name, DataSource.class)) {
			throw new SluiceConfigurationException(prefix + " has the data-source '" + name + "', which is unknown.",
					choose);
		}
		return this.beans.getBean(name, DataSource.class);
	}

}
