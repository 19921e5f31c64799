"""The one table of the VM's settings, which the VM reads by name through runtime.flags."""

FlagValue = bool | int | float | str

KB = 1024
MB = 1024 * KB
GB = 1024 * MB

# What -XX: sets: the default, whose type is the flag's, and the line of help.
FLAGS: dict[str, tuple[FlagValue, str]] = {
    "MaxHeapSize": (0, "the most that the heap may hold; 0 derives it from the memory"),
    "InitialHeapSize": (0, "a floor for the default MaxHeapSize; the heap grows on demand"),
    "MaxRAM": (0, "the memory to size the heap by; 0 is the machine's or the container's"),
    "MaxRAMPercentage": (25.0, "the default heap's share of the memory"),
    "MinRAMPercentage": (50.0, "the same, where there is less than 256 MB"),
    "MaxDirectMemorySize": (0, "the limit for direct buffers; 0 is the heap's"),
    "ThreadStackSize": (MB, "the stack of each thread, given in kilobytes"),
    "ActiveProcessorCount": (0, "the number of processors that Java sees; 0 counts them"),
    "UseContainerSupport": (True, "respect the memory and processor limits of a container"),
    "BackgroundCompilation": (True, "go on running while methods are compiled"),
    "CompileThreshold": (10_000, "calls and loop turns before compilation; exact if it is given"),
    "TieredCompilation": (True, "compile, and link cached code, ahead of CompileThreshold"),
    "HotSpotDetection": ("counter", "how hot code is found: counter, sampling or trace"),
    "HotSpotSamplingInterval": (1, "the milliseconds between samples"),
    "UseCounterDecay": (True, "halve the invocation counters of methods that are not yet hot"),
    "CounterHalfLifeTime": (30, "the seconds between those halvings"),
    "CounterClockFile": ("", "a file with the seconds that have passed for them, to test the VM"),
    "PrintCounterDecay": (False, "print what each halving leaves"),
    "CICompilerCount": (0, "the most compilers at work at once; 0 derives it from the processors"),
    "CompileCommand": ("", "exclude, compileonly, dontinline or print, a comma, and Class::method"),
    "InitialCodeCacheSize": (2496 * KB, "the size that the memory for code starts with"),
    "ReservedCodeCacheSize": (240 * MB, "the most memory that stubs and compiled code may take"),
    "PrintCodeCache": (False, "print the use of that memory at exit"),
    "TieredStopAtLevel": (4, "the top tier: 0 is the stubs, 1 to 3 is C1, 4 is C2"),
    "DumpPerfMapAtExit": (False, "name the stubs in a map file for Linux perf, as they are made"),
    "ReportCrashes": (False, "print the Java stack at a crash inside Python, as the command does"),
    "JournalFile": ("", "a new file for what pyjvm-tool profile or explain reads"),
    "ProfileInterval": (0, "the microseconds between the journal's samples; 0 takes none"),
    "ExplainedClass": ("", "a class to load and link for the journal, with slashes in its name"),
    "KeepCompilerNotes": (False, "keep each unit's IR, C and decisions with it, for the journal"),
    "UseAVX": (3, "the widest vectors for intrinsics on x86-64: 3 is AVX-512, 2 is AVX2"),
    "DoEscapeAnalysis": (True, "take apart the objects that do not escape"),
    "EliminateAllocations": (True, "keep the fields of such objects in variables"),
    "EliminateLocks": (True, "leave out the locking of objects that are taken apart"),
    "UseStackAllocation": (True, "put small arrays that do not escape on the stack"),
    "DeoptimizeRandom": (False, "leave compiled code at random points, to test the VM"),
    "PrintInlining": (False, "print what became of each call in compiled code"),
    "PrintEscapeAnalysis": (False, "print what became of each allocation in compiled code"),
    "ExtraPass": ("", "a Python file whose run(graph, facts) is one more pass of the compiler"),
    "DisabledPasses": ("", "the compiler's passes to leave out, with commas between"),
    "FinishCompilesAfterExit": (True, "compile what was warm after exit, for the next run"),
    "SpoolEverything": (False, "leave requests for that however few there are, for pyjvm-tool"),
    "PrecompiledClassesFile": ("", "a list of classes to leave requests for, for pyjvm-tool"),
    "CacheSize": (GB, "the most that the cache's folder keeps"),
    "ClassCacheSize": (512 * MB, "the most that classes take of that; 0 caches none"),
    "UseBootSnapshot": (True, "start from a snapshot of the JDK's classes that the program uses"),
    "PrintCompilation": (False, "print a line for each method that changes tier"),
    "PrintGC": (False, "print a line for each collection"),
    "PrintClassLoading": (False, "print a line for each class that is loaded"),
    "PrintClassHistogram": (False, "print the objects in the heap by class at exit"),
    "PrintFlagsFinal": (False, "print the value of every flag"),
    "CollectAtEveryChance": (False, "collect as often as possible, to test the VM"),
    "ParallelGCThreads": (0, "the threads that share a long collection; 0 derives the number"),
    "DisableExplicitGC": (False, "make System.gc() do nothing"),
    "OnOutOfMemoryError": ("", "shell commands to run when the heap is first exhausted"),
    "ExitOnOutOfMemoryError": (False, "exit with status 3 when the heap is exhausted"),
    "BytecodeVerificationRemote": (True, "verify the classes of all but the boot loader"),
    "BytecodeVerificationLocal": (False, "verify the boot loader's classes"),
    "ShowCodeDetailsInExceptionMessages": (True, "say what was null in a NullPointerException"),
    "MaxJavaStackTraceDepth": (1024, "the most frames in a stack trace; 0 is all"),
    "AutoBoxCacheMax": (128, "the largest Integer that boxing shares, if given"),
    "ReduceSignalUsage": (False, "leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone"),
    "ManagementServer": (False, "serve JMX, as -Dcom.sun.management.jmxremote.* describe"),
    "IgnoreUnrecognizedVMOptions": (False, "skip unknown options instead of refusing them"),
}

TEXTS = {name for name, (default, _) in FLAGS.items() if isinstance(default, str)}

# What other options, or the installation, decide.
SETTINGS: dict[str, FlagValue] = {
    "Mode": "mixed",  # or "int", "template" or "comp"
    "IsClient": False,
    "HasExactThreshold": False,
    # These four come from CompileCommand.
    "ExcludedMethods": "",
    "OnlyMethods": "",
    "OutOfLineMethods": "",
    "PrintedMethods": "",
    "Assertions": "",  # -ea, -da, -esa and -dsa as they were given, one a line
    "EnablePreview": False,
    "Finalization": True,
    "BootClassPath": "",  # -Xbootclasspath/a
    "IsContainerized": False,
    "ProgramName": "",  # tells the boot snapshots of programs apart
    "JavaHome": "",
    "CacheDirectory": "",
    "PythonExecutable": "",
    "PackageDirectory": "",
}

# What libraries ask the management beans in order to learn the layout of objects.
FACTS: dict[str, FlagValue] = {
    "UseCompressedOops": True,
    "UseCompressedClassPointers": True,
    "UseCompactObjectHeaders": True,
    "CompactStrings": True,
    "ObjectAlignmentInBytes": 8,
}
