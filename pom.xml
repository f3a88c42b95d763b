<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
	xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
	<modelVersion>4.0.0</modelVersion>

	<parent>
		<groupId>org.springframework.boot</groupId>
		<artifactId>spring-boot-starter-parent</artifactId>
		<version>4.2.0</version>
		<relativePath/>
	</parent>

	<groupId>dev.sluice</groupId>
	<artifactId>sluice-parent</artifactId>
	<version>0.1.0-SNAPSHOT</version>
	<packaging>pom</packaging>
	<name>Sluice</name>
	<description>Moves JSON records into, out of and between Kafka topics, and loses none.</description>

	<modules>
		<module>autoconfigure</module>
		<module>starter</module>
		<module>sample-app</module>
	</modules>

	<properties>
		<java.version>17</java.version>
		<archunit.version>1.5.1</archunit.version>
		<avro.version>1.12.2</avro.version>
		<error-prone.version>2.42.0</error-prone.version>
		<fastcsv.version>4.1.0</fastcsv.version>
		<jqwik.version>1.9.3</jqwik.version>
		<json-schema-validator.version>2.0.8</json-schema-validator.version>
		<jsonschema-generator.version>4.38.0</jsonschema-generator.version>
		<nullaway.version>0.14.4</nullaway.version>
		<!-- Spring Boot manages this version only from 4.1 on. -->
		<protobuf-java.version>4.36.2</protobuf-java.version>
		<spring-javaformat.version>0.0.48</spring-javaformat.version>
		<error-prone.options>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode -XepExcludedPaths:.*/generated-(test-)?sources/.* -Xep:MissingSummary:OFF -Xep:ArrayRecordComponent:OFF</error-prone.options>
	</properties>

	<dependencyManagement>
		<dependencies>
			<dependency>
				<groupId>dev.sluice</groupId>
				<artifactId>sluice-spring-boot-autoconfigure</artifactId>
				<version>${project.version}</version>
			</dependency>
			<dependency>
				<groupId>dev.sluice</groupId>
				<artifactId>sluice-spring-boot-starter</artifactId>
				<version>${project.version}</version>
			</dependency>
		</dependencies>
	</dependencyManagement>

	<build>
		<pluginManagement>
			<plugins>
				<plugin>
					<groupId>org.apache.avro</groupId>
					<artifactId>avro-maven-plugin</artifactId>
					<version>${avro.version}</version>
					<configuration>
						<stringType>String</stringType>
						<enableDecimalLogicalType>true</enableDecimalLogicalType>
					</configuration>
				</plugin>
				<!-- The plugin that Spring Boot manages needs Maven 3.9. -->
				<plugin>
					<groupId>org.xolstice.maven.plugins</groupId>
					<artifactId>protobuf-maven-plugin</artifactId>
					<version>0.6.1</version>
					<configuration>
						<protocArtifact>com.google.protobuf:protoc:${protobuf-java.version}:exe:${os.detected.classifier}</protocArtifact>
						<attachProtoSources>false</attachProtoSources>
						<checkStaleness>true</checkStaleness>
					</configuration>
				</plugin>
				<plugin>
					<groupId>kr.motd.maven</groupId>
					<artifactId>os-maven-plugin</artifactId>
					<version>1.7.1</version>
					<executions>
						<execution>
							<phase>initialize</phase>
							<goals>
								<goal>detect</goal>
							</goals>
						</execution>
					</executions>
				</plugin>
			</plugins>
		</pluginManagement>
		<plugins>
			<plugin>
				<artifactId>maven-compiler-plugin</artifactId>
				<configuration>
					<showWarnings>true</showWarnings>
					<annotationProcessorPaths>
						<path>
							<groupId>com.google.errorprone</groupId>
							<artifactId>error_prone_core</artifactId>
							<version>${error-prone.version}</version>
						</path>
						<path>
							<groupId>com.uber.nullaway</groupId>
							<artifactId>nullaway</artifactId>
							<version>${nullaway.version}</version>
						</path>
						<path>
							<groupId>org.springframework.boot</groupId>
							<artifactId>spring-boot-configuration-processor</artifactId>
						</path>
					</annotationProcessorPaths>
				</configuration>
			</plugin>
			<plugin>
				<artifactId>maven-surefire-plugin</artifactId>
				<configuration>
					<!-- The quick compiler alone gets a code cache of 48 MB, which the tests would fill. -->
					<!-- The heap is sized to need no full collection, which would stop all tests for seconds. -->
					<argLine>-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:+UseSerialGC -Xms2g -Xmx2g -Xmn512m -XX:MetaspaceSize=512m -Dh2.bindAddress=127.0.0.1</argLine>
				</configuration>
			</plugin>
			<plugin>
				<groupId>io.spring.javaformat</groupId>
				<artifactId>spring-javaformat-maven-plugin</artifactId>
				<version>${spring-javaformat.version}</version>
			</plugin>
		</plugins>
	</build>

	<profiles>
		<!-- The formatter check, Error Prone and NullAway. -Dquick leaves them out while you work. -->
		<profile>
			<id>checks</id>
			<activation>
				<property>
					<name>!quick</name>
				</property>
			</activation>
			<build>
				<plugins>
					<plugin>
						<groupId>io.spring.javaformat</groupId>
						<artifactId>spring-javaformat-maven-plugin</artifactId>
						<executions>
							<execution>
								<phase>validate</phase>
								<goals>
									<goal>validate</goal>
								</goals>
							</execution>
						</executions>
					</plugin>
					<plugin>
						<artifactId>maven-compiler-plugin</artifactId>
						<configuration>
							<compilerArgs>
								<arg>-Werror</arg>
								<arg>-Xlint:rawtypes,unchecked,deprecation</arg>
								<arg>-XDcompilePolicy=simple</arg>
								<arg>--should-stop=ifError=FLOW</arg>
							</compilerArgs>
						</configuration>
						<executions>
							<execution>
								<id>default-compile</id>
								<configuration>
									<compilerArgs combine.children="append">
										<arg>${error-prone.options} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
									</compilerArgs>
								</configuration>
							</execution>
							<execution>
								<id>default-testCompile</id>
								<configuration>
									<compilerArgs combine.children="append">
										<arg>${error-prone.options} -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</arg>
									</compilerArgs>
								</configuration>
							</execution>
						</executions>
					</plugin>
				</plugins>
			</build>
		</profile>
		<!-- benchmarks/run builds with this profile and starts the measurements. -->
		<profile>
			<id>benchmarks</id>
			<modules>
				<module>benchmarks</module>
			</modules>
		</profile>
		<!-- mvn -q -Pdemo: compiles, and runs the sample application. -->
		<profile>
			<id>demo</id>
			<build>
				<defaultGoal>test-compile</defaultGoal>
				<plugins>
					<!-- Without Error Prone, which takes longer than the demo. -->
					<plugin>
						<artifactId>maven-compiler-plugin</artifactId>
						<executions>
							<execution>
								<id>default-compile</id>
								<configuration>
									<compilerArgs combine.self="override"/>
								</configuration>
							</execution>
							<execution>
								<id>default-testCompile</id>
								<configuration>
									<compilerArgs combine.self="override"/>
								</configuration>
							</execution>
						</executions>
					</plugin>
				</plugins>
			</build>
			<properties>
				<maven.test.skip>true</maven.test.skip>
				<spring-javaformat.skip>true</spring-javaformat.skip>
			</properties>
		</profile>
	</profiles>
</project>
