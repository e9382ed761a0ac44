<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds nothing: it pins the servers' jars, and unpacks them into ${jars}/kafka, /plugins and /registry. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>caseline</groupId>
  <artifactId>stack</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <!-- Debezium is built on one version of Kafka: move the two together. -->
    <kafka.version>4.3.1</kafka.version>
    <debezium.version>3.7.1.Final</debezium.version>
    <apicurio.version>2.3.1.Final</apicurio.version>
    <log4j.version>2.25.4</log4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-runtime</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-slf4j-impl</artifactId>
      <version>${log4j.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.logging.log4j</groupId>
      <artifactId>log4j-core</artifactId>
      <version>${log4j.version}</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>dependency:copy-dependencies dependency:unpack</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <includeScope>runtime</includeScope>
          <outputDirectory>${jars}/kafka</outputDirectory>
          <artifactItems>
            <artifactItem>
              <groupId>io.debezium</groupId>
              <artifactId>debezium-connector-postgres</artifactId>
              <version>${debezium.version}</version>
              <classifier>plugin</classifier>
              <type>tar.gz</type>
              <outputDirectory>${jars}/plugins</outputDirectory>
            </artifactItem>
            <artifactItem>
              <groupId>io.apicurio</groupId>
              <artifactId>apicurio-registry-app</artifactId>
              <version>${apicurio.version}</version>
              <classifier>all</classifier>
              <type>tar.gz</type>
              <outputDirectory>${jars}/registry</outputDirectory>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
