// The thread dump of HotSpotDiagnosticMXBean, for a platform and a virtual thread.
import module java.base;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

public class ThreadDumps {
    static void parkForGood() {
        while (true) LockSupport.park("blocker");
    }

    public static void main(String[] args) throws Exception {
        for (Thread.Builder builder : List.of(Thread.ofPlatform().daemon(), Thread.ofVirtual())) {
            Thread thread = builder.name("parked").start(ThreadDumps::parkForGood);
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        for (String thread : Files.readString(file).split("\n\n")) {
            if (thread.contains("\"parked\"")) {
                System.out.println(thread.replaceAll("#\\d+|\\d{4}-\\S+|@\\w+|\\(.*\\)", ""));
            }
        }
    }
}
