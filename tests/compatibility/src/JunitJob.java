import static org.junit.jupiter.api.Assertions.*;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.nio.file.*;
import java.time.Duration;
import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Has JUnit 5 discover and run tests of each kind, of which some fail, and prints the outcomes. */
public final class JunitJob {
    static class Samples {
        @ParameterizedTest
        @CsvSource({"1, 1", "12, 144", "3, 10"})
        void squares(int side, long area) {
            assertEquals(area, side * side);
        }

        @TestFactory
        Stream<DynamicTest> parses() {
            return Stream.of("7", "seven")
                    .map(text -> DynamicTest.dynamicTest(text, () -> Integer.parseInt(text)));
        }

        @Test
        void writes(@TempDir Path folder) throws Exception {
            assertEquals(4, Files.size(Files.writeString(folder.resolve("file"), "text")));
        }

        @Test
        void isInterrupted() {
            assertTimeoutPreemptively(Duration.ofMillis(50), () -> Thread.sleep(Long.MAX_VALUE));
        }

        @Nested
        class Inner {
            String missing;

            @RepeatedTest(2)
            void dereferencesNull() {
                missing.length();
            }
        }
    }

    public static void main(String[] args) {
        var request =
                LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Samples.class));
        LauncherFactory.create()
                .execute(
                        request.build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(
                                    TestIdentifier test, TestExecutionResult result) {
                                System.out.println(test.getDisplayName() + ": " + result);
                            }
                        });
    }
}
