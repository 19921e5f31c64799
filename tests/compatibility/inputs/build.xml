<!-- Writes a source file, compiles it, packs and unpacks it, and filters text through tasks. -->
<project name="greeter" default="report">
  <target name="compile">
    <mkdir dir="out"/>
    <echo file="src/Greeter.java">
      public class Greeter {
          public static void main(String[] names) {
              for (String name : names) System.out.println("hello " + name);
          }
      }
    </echo>
    <javac srcdir="src" destdir="out" includeantruntime="false"/>
    <jar destfile="greeter.jar" basedir="out"/>
  </target>

  <target name="report" depends="compile">
    <unzip src="greeter.jar" dest="unpacked"/>
    <echo file="greetings.txt">hello world${line.separator}hello ant${line.separator}</echo>
    <copy file="greetings.txt" todir="out">
      <filterchain>
        <sortfilter/>
        <replaceregex pattern="hello (\w+)" replace="\1 was greeted"/>
      </filterchain>
    </copy>
    <checksum file="out/greetings.txt" algorithm="SHA-256" fileext=".sum.txt"/>
    <exec executable="wc" input="greetings.txt" output="out/count.txt" failonerror="true"/>
  </target>
</project>
