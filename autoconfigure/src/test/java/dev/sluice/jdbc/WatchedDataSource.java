package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

import javax.sql.DataSource;

import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Shows a test each statement before it is prepared, to count, delay or fail it. */
final class WatchedDataSource extends DelegatingDataSource {

	volatile Watcher watcher = (sql) -> {
	};

	WatchedDataSource(DataSource target) {
		super(target);
	}

	@Override
	public Connection getConnection() throws SQLException {
		ProxyFactory proxy = new ProxyFactory(Connection.class, (MethodInterceptor) (call) -> {
			if (call.getMethod().getName().equals("prepareStatement")) {
				this.watcher.before((String) call.getArguments()[0]);
			}
			return call.proceed();
		});
		proxy.setTarget(super.getConnection());
		return (Connection) proxy.getProxy();
	}

	@FunctionalInterface
	interface Watcher {

		void before(String sql) throws SQLException;

	}

}
