<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
	xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>dev.sluice</groupId>
		<artifactId>sluice-parent</artifactId>
		<version>0.1.0-SNAPSHOT</version>
	</parent>

	<artifactId>sluice-sample-app</artifactId>
	<name>Sluice sample application</name>
	<description>A small billing application, as a user would write it.</description>

	<properties>
		<maven.install.skip>true</maven.install.skip>
	</properties>

	<dependencies>
		<dependency>
			<groupId>dev.sluice</groupId>
			<artifactId>sluice-spring-boot-starter</artifactId>
		</dependency>
		<dependency>
			<groupId>org.springframework.boot</groupId>
			<artifactId>spring-boot-starter-jdbc</artifactId>
		</dependency>
		<dependency>
			<groupId>com.h2database</groupId>
			<artifactId>h2</artifactId>
			<scope>runtime</scope>
		</dependency>

		<dependency>
			<groupId>org.springframework.boot</groupId>
			<artifactId>spring-boot-starter-test</artifactId>
			<scope>test</scope>
		</dependency>
		<dependency>
			<groupId>org.springframework.kafka</groupId>
			<artifactId>spring-kafka-test</artifactId>
			<scope>test</scope>
		</dependency>
	</dependencies>

	<build>
		<plugins>
			<plugin>
				<groupId>org.springframework.boot</groupId>
				<artifactId>spring-boot-maven-plugin</artifactId>
				<executions>
					<!-- Before the tests, as one of them starts the application from this code. -->
					<execution>
						<id>process-aot</id>
						<phase>process-test-classes</phase>
						<goals>
							<goal>process-aot</goal>
						</goals>
					</execution>
				</executions>
			</plugin>
		</plugins>
	</build>

	<profiles>
		<!-- mvn -q -Pdemo [-Dorders=orders.csv] [-Dbroker=host:port] -->
		<profile>
			<id>demo</id>
			<properties>
				<!-- The demo and its broker are test code, which the application's jar leaves out. -->
				<maven.test.skip>false</maven.test.skip>
				<orders/>
				<broker/>
			</properties>
			<build>
				<plugins>
					<plugin>
						<groupId>org.codehaus.mojo</groupId>
						<artifactId>exec-maven-plugin</artifactId>
						<version>3.6.4</version>
						<executions>
							<execution>
								<phase>test-compile</phase>
								<goals>
									<goal>exec</goal>
								</goals>
								<configuration>
									<executable>${java.home}/bin/java</executable>
									<classpathScope>test</classpathScope>
									<inheritIo>true</inheritIo>
									<workingDirectory>${session.executionRootDirectory}</workingDirectory>
									<arguments>
										<argument>-XX:TieredStopAtLevel=1</argument>
										<argument>-XX:+UseSerialGC</argument>
										<argument>-classpath</argument>
										<classpath/>
										<argument>com.example.billing.demo.Demo</argument>
										<argument>--demo.orders=${orders}</argument>
										<argument>--demo.broker=${broker}</argument>
										<argument>--demo.simulations=${project.basedir}/simulations</argument>
									</arguments>
								</configuration>
							</execution>
						</executions>
					</plugin>
				</plugins>
			</build>
		</profile>
	</profiles>
</project>
