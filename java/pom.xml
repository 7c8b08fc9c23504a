<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>fsparity</groupId>
  <artifactId>fsparity-weka</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>
    Pins the jars that python-weka-wrapper3 lacks. "fsparity doctor --install" fetches them with this file, checks them
    against jars.sha256, and compiles src/common once with src/weka39 and once with src/weka36.
  </description>

  <build>
    <defaultGoal>dependency:copy</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <stripVersion>true</stripVersion>
          <!-- Items, not dependencies: each add-on would bring its own copy of Weka. -->
          <artifactItems>
            <artifactItem>
              <groupId>nz.ac.waikato.cms.weka</groupId>
              <artifactId>chiSquaredAttributeEval</artifactId>
              <version>1.0.4</version>
            </artifactItem>
            <artifactItem>
              <groupId>nz.ac.waikato.cms.weka</groupId>
              <artifactId>fastCorrBasedFS</artifactId>
              <version>1.0.2</version>
            </artifactItem>
            <artifactItem>
              <groupId>nz.ac.waikato.cms.weka</groupId>
              <artifactId>attributeSelectionSearchMethods</artifactId>
              <version>1.0.7</version>
            </artifactItem>
            <artifactItem>
              <groupId>nz.ac.waikato.cms.weka</groupId>
              <artifactId>linearForwardSelection</artifactId>
              <version>1.0.2</version>
            </artifactItem>
            <!-- For ConsistencySubsetEval and SVMAttributeEval, whose add-ons Maven does not resolve. -->
            <artifactItem>
              <groupId>nz.ac.waikato.cms.weka</groupId>
              <artifactId>weka-stable</artifactId>
              <version>3.6.14</version>
            </artifactItem>
          </artifactItems>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
