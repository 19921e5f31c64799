"""The table of functions that JVM_GetManagement gives to libmanagement."""

from builder.signatures import exported, natives

PREFIX = "Management_"
# In the order of version 4 of the JDK's interface. The libraries never call an empty slot, nor
# the diagnostic commands that would follow the last.
SLOTS = [
    *["", "", "GetVersion", "GetOptionalSupport", "GetThreadInfo"],
    *["GetMemoryPools", "GetMemoryManagers", "GetMemoryPoolUsage", "GetPeakMemoryPoolUsage"],
    *["GetTotalThreadAllocatedMemory", "GetOneThreadAllocatedMemory", "GetThreadAllocatedMemory"],
    *["GetMemoryUsage", "GetLongAttribute", "GetBoolAttribute", "SetBoolAttribute", ""],
    *["FindMonitorDeadlocks", "", "GetVMGlobalNames", "GetVMGlobals", "GetInternalThreadTimes"],
    *["ResetStatistic", "SetPoolSensor", "SetPoolThreshold", "GetPoolCollectionUsage"],
    *["GetGCExtAttributeInfo", "GetLastGCStat", "GetThreadCpuTime", "GetThreadCpuTimes"],
    *["DumpHeap", "FindDeadlocks", "SetVMGlobal", "", "DumpThreads", "SetGCNotificationEnabled"],
]


def generate() -> dict[str, str]:
    """Return the table, with the glue for each function in pyjvm/jdk/management."""
    parts = ['#include "native_calls.h"']
    for signature in natives(PREFIX).values():
        parts += [signature.prototype(), exported(signature)]
    rows = "".join(f"    {f'export_{PREFIX}{name}' if name else 0},\n" for name in SLOTS)
    parts.append(f"const void *const management_table[] = {{\n{rows}}};\n")
    return {"management_table.c": "\n".join(parts)}
