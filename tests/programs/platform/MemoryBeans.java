// options: -Xmx256m
// The memory, collector and flag beans, as monitoring libraries use them.
import static support.Report.*;

import module java.base;
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryBeans {
    // In pieces, since a stale word on the native stack may keep any one object alive.
    static final byte[][] kept = new byte[8][];

    public static void main(String[] args) throws Exception {
        var pools = ManagementFactory.getMemoryPoolMXBeans();
        show("pools", pools.stream().map(MemoryPoolMXBean::getType).distinct().sorted().toList());
        show("managed", pools.stream().allMatch(pool -> pool.getMemoryManagerNames().length > 0));
        show("non-heap", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
        MemoryPoolMXBean heap = pools.stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .findFirst().orElseThrow();
        notifications(heap);
        Arrays.fill(kept, null);
        System.gc();
        show("peak", heap.getPeakUsage().getUsed() >= 32 << 20, heap.getUsage().getUsed() < 32 << 20);
        heap.resetPeakUsage();
        show("reset", heap.getPeakUsage().getUsed() < 32 << 20, heap.getCollectionUsage().getUsed() > 0);
        flags();
        everyAttribute();
    }

    static void notifications(MemoryPoolMXBean heap) throws Exception {
        var seen = new LinkedBlockingQueue<Notification>();
        NotificationListener listener = (notification, handback) -> seen.add(notification);
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener(listener, null, null);
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener(listener, null, null);
        }
        heap.setUsageThreshold(16 << 20);
        heap.setCollectionUsageThreshold(16 << 20);
        Arrays.setAll(kept, i -> new byte[4 << 20]);
        System.gc();
        var types = new TreeSet<String>();
        while (types.size() < 3) {
            Notification next = seen.take();
            if (types.add(next.getType()) && next.getType().contains(".gc.")) {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) next.getUserData()).getGcInfo();
                show("collection", info.getDuration() >= 0, info.getMemoryUsageAfterGc().containsKey(heap.getName()));
            }
        }
        show("notified", types, heap.isUsageThresholdExceeded(), heap.getUsageThresholdCount());
    }

    static void flags() {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("MaxHeapSize", "UseCompressedOops", "ObjectAlignmentInBytes", "MaxRAMPercentage")) {
            show(name, bean.getVMOption(name).getValue());
        }
        show("origin", bean.getVMOption("MaxHeapSize").getOrigin(), bean.getDiagnosticOptions() != null);
        attempt("unknown", () -> bean.getVMOption("NoSuchFlag"));
        attempt("fixed", () -> { bean.setVMOption("MaxHeapSize", "1"); return "set"; });
    }

    /** What a JMX exporter does. An attribute may be unsupported, but must not fail otherwise. */
    static void everyAttribute() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        show("system", server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "Name"));
    }
}
