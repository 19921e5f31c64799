"""The -XX flags that people bring from HotSpot. Most tune what pyjvm does not have."""

from pyjvm.launcher import LaunchError
from pyjvm.launcher.compile_commands import add_command, add_command_file
from pyjvm.launcher.configuration import Configuration
from pyjvm.launcher.flags import FACTS
from pyjvm.launcher.options import apply_options
from pyjvm.launcher.words import read_argument_file

UNSUPPORTED = {
    "FlightRecorder": "the flight recorder",
    "FlightRecorderOptions": "the flight recorder",
    "StartFlightRecording": "the flight recorder",
}

# Whole families, by how their names start.
_FAMILIES = """
    AOT AdaptiveSize AllocatePrefetch C1 G1 JVMCI JavaPriority NUMA Opto PerfData Shenandoah Stress
    TLAB Tier0 Tier2 Tier3 Tier4 TypeProfile UseAdaptive UseXmm UseXMM Verify YoungGeneration
    ZAllocation ZCollection
"""
_NAMES = """
    AggressiveHeap AlignVector AllocateHeapAt AllowParallelDefineClass
    AllowRedefinitionToAddDeleteMethods AllowUserSignalHandlers AlwaysActAsServerClassMachine
    AlwaysCompileLoopMethods AlwaysPreTouch AlwaysPreTouchStacks AlwaysTenure ArchiveClassesAtExit
    AutoCreateSharedArchive CICompilerCountPerCPU CITime CheckJNICalls ClassUnloading
    ClassUnloadingWithConcurrentMark CodeCacheExpansionSize CompilationMode CompileThresholdScaling
    CompilerDirectivesFile CompilerThreadStackSize CompressedClassSpaceSize ConcGCThreads
    ContendedPaddingWidth CreateCoredumpOnCrash DebugNonSafepoints DisableAttachMechanism
    DisableIntrinsic DisplayVMOutputToStderr DisplayVMOutputToStdout DontCompileHugeMethods
    DumpLoadedClassList EliminateAutoBox EnableContended EnableDynamicAgentLoading EnableJVMCI
    EnableJVMCIProduct ErgoHeapSizeLimit ErrorFile ErrorFileToStderr ErrorFileToStdout
    ExplicitGCInvokesConcurrent ExtensiveErrorReports FreqInlineSize GCCardSizeInBytes
    GCHeapFreeLimit GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeLimit GCTimeRatio
    GuaranteedSafepointInterval HeapBaseMinAddress HeapDumpAfterFullGC HeapDumpBeforeFullGC
    HeapDumpGzipLevel HeapDumpOnOutOfMemoryError HeapDumpPath InitialRAMPercentage
    InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent Inline
    InlineSmallCode LargePageSizeInBytes LockingMode LogCompilation LogFile LogVMOutput
    LoopMaxUnroll LoopStripMiningIter LoopUnrollLimit MarkStackSize MarkStackSizeMax MaxFDLimit
    MaxGCPauseMillis MaxHeapFreeRatio MaxInlineLevel MaxInlineSize MaxMetaspaceExpansion
    MaxMetaspaceFreeRatio MaxMetaspaceSize MaxNewSize MaxNodeLimit MaxRecursiveInlineLevel
    MaxTenuringThreshold MaxTrivialSize MaxVectorSize MetaspaceSize MinHeapDeltaBytes
    MinHeapFreeRatio MinHeapSize MinMetaspaceExpansion MinMetaspaceFreeRatio MinSurvivorRatio
    MinTLABSize NativeMemoryTracking NeverActAsServerClassMachine NeverTenure NewRatio NewSize
    NmethodSweepActivity NodeLimitFudgeFactor NonNMethodCodeHeapSize NonProfiledCodeHeapSize
    OldPLABSize OldSize OmitStackTraceInFastThrow OnError
    OnStackReplacePercentage OptimizeFill OptimizeStringConcat
    ParallelRefProcBalancingEnabled ParallelRefProcEnabled PerBytecodeRecompilationCutoff
    PerMethodRecompilationCutoff PerMethodTrapLimit PerfDisableSharedMem PreserveFramePointer
    PretenureSizeThreshold PrintAssembly PrintCommandLineFlags PrintConcurrentLocks
    PrintExtendedThreadInfo PrintNMTStatistics PrintStringTableStatistics PrintVMOptions
    PrintWarnings ProfileInterpreter ProfiledCodeHeapSize RangeCheckElimination ResizePLAB
    ResizeTLAB RestrictContended RestrictReservedStack SafepointTimeout SafepointTimeoutDelay
    ScavengeBeforeFullGC SegmentedCodeCache SharedArchiveFile SharedBaseAddress SharedClassListFile
    ShowHiddenFrames ShowMessageBoxOnError ShrinkHeapInSteps SoftMaxHeapSize SoftRefLRUPolicyMSPerMB
    StackRedPages StackReservedPages StackShadowPages StackTraceInThrowable StackYellowPages
    StartAttachListener StringDeduplicationAgeThreshold StringTableSize SuppressFatalErrorMessage
    SurvivorRatio TargetSurvivorRatio ThreadPriorityPolicy TrimNativeHeapInterval
    TrustFinalNonStaticFields UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseAES
    UseAESIntrinsics UseCodeCacheFlushing UseCompiler UseCondCardMark
    UseCountedLoopSafepoints UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads
    UseEpsilonGC UseFMA UseFPUForSpilling UseFastJNIAccessors UseFastUnorderedTimeStamps UseG1GC
    UseGCOverheadLimit UseInlineCaches UseJVMCICompiler UseLargePages UseLoopPredicate UseNUMA
    UseNUMAInterleaving UseOnStackReplacement UseParallelGC UsePerfData UseSHA UseSSE UseSVE
    UseSerialGC UseShenandoahGC UseSignalChaining UseStringDeduplication UseSuperWord
    UseSystemMemoryBarrier UseTLAB UseThreadPriorities UseTransparentHugePages UseVectorCmov UseZGC
    VMThreadStackSize YoungPLABSize ZFragmentationLimit ZGenerational ZProactive ZUncommit
    ZUncommitDelay
"""
IGNORED_FAMILIES = tuple(_FAMILIES.split())
IGNORED = {*_NAMES.split(), *FACTS}
SYNONYMS = {"PrintGCDetails": "PrintGC", "CrashOnOutOfMemoryError": "ExitOnOutOfMemoryError"}


def accept(configuration: Configuration, name: str, text: str) -> bool:
    """Deal with -XX:text, whose flag is `name`. False if HotSpot has no such flag either."""
    if name in UNSUPPORTED:
        if not text.startswith("-"):
            raise LaunchError(f"Error: -XX:{text}: pyjvm does not support {UNSUPPORTED[name]}.")
    elif name in SYNONYMS:
        configuration.set(SYNONYMS[name], text.startswith("+"))
    elif name == "CompileOnly":
        for pattern in filter(None, text.partition("=")[2].split(",")):
            add_command(configuration, f"compileonly,{pattern}")
    elif name == "CompileCommandFile":
        add_command_file(configuration, text.partition("=")[2])
    elif name == "VMOptionsFile":
        words = read_argument_file(text.partition("=")[2])
        if any(word.startswith("-XX:VMOptionsFile") for word in words):
            raise LaunchError("Error: a VM options file may not name another")
        apply_options(configuration, words)
    else:
        return name in IGNORED or name.startswith(IGNORED_FAMILIES)
    return True
