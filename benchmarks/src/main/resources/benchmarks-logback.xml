<configuration>
	<appender name="err" class="ch.qos.logback.core.ConsoleAppender">
		<target>System.err</target>
		<encoder>
			<pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{0} %msg%n</pattern>
		</encoder>
	</appender>
	<!-- Debezium's engine interrupts this class when it is closed. -->
	<logger name="org.apache.kafka.connect.storage.OffsetStorageReaderImpl" level="OFF"/>
	<root level="${log:-ERROR}">
		<appender-ref ref="err"/>
	</root>
</configuration>
