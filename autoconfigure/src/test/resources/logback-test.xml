<configuration>
	<appender name="console" class="ch.qos.logback.core.ConsoleAppender">
		<encoder>
			<pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n%ex{3}</pattern>
		</encoder>
	</appender>
	<logger name="org.apache.kafka" level="${kafka.log:-OFF}"/>
	<logger name="org.springframework.batch" level="OFF"/>
	<root level="${log:-ERROR}">
		<appender-ref ref="console"/>
	</root>
</configuration>
