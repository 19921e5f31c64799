"""All that a new VM is told: what the options said, completed with defaults for this machine."""

import os
import sys

import pyjvm
from pyjvm.launcher import LaunchError, limits, tiers
from pyjvm.launcher.flags import FACTS, FLAGS, GB, KB, MB, SETTINGS, TEXTS, FlagValue
from pyjvm.launcher.library import FEATURE_VERSION, Library

SMALLEST_HEAP = 2 * MB
SMALL_DEFAULT_HEAP = 128 * MB
# References are 32 bits wide, and the addresses that they reach also hold class metadata.
LARGEST_HEAP = 27 * GB
SMALLEST_STACK = 144 * KB
LARGEST_STACK = GB
SYSTEM_LIBRARY_PATH = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
PATCHES = "jdk.module.patch."
MODE_NAMES = {
    "int": "interpreted mode",
    "template": "template mode",
    "mixed": "mixed mode",
    "comp": "compiled mode",
}


class Configuration:
    """Options fill it in; `complete` then makes it ready for a VM."""

    def __init__(self) -> None:
        self.flags = {name: row[0] for name, row in FLAGS.items()} | SETTINGS | FACTS
        self.given: set[str] = set()  # the flags that the user set
        self.properties: dict[str, str] = {}
        self.arguments: list[str] = []  # the VM's options, as Java may ask for them
        self.unrecognized: list[str] = []
        self.java_home = os.environ.get("PYJVM_JAVA_HOME")

    def set(self, name: str, value: FlagValue) -> None:
        self.flags[name] = value
        self.given.add(name)

    def extend(self, name: str, item: str, separator: str) -> None:
        """Add an item to a setting that is a list."""
        self.set(name, f"{self.flags[name]}{separator}{item}" if self.flags[name] else item)

    def add_numbered(self, prefix: str, value: str) -> None:
        """Repeated options reach the module system as the properties prefix.0, prefix.1..."""
        count = sum(key.startswith(prefix) for key in self.properties)
        self.properties[f"{prefix}.{count}"] = value

    def visible_flags(self) -> dict[str, FlagValue]:
        """The flags that Java may ask about, in the units of -XX."""
        flags = {name: self.flags[name] for name in FLAGS | FACTS if name not in TEXTS}
        return flags | {"ThreadStackSize": self._number("ThreadStackSize") // KB}

    def boot_path(self) -> list[tuple[str, str]]:
        """The boot loader's folders and jars, each after the module that it patches, or ""."""
        paths = [f"={self.flags['BootClassPath']}"]
        paths += [path for key, path in self.properties.items() if key.startswith(PATCHES)]
        return [
            (module, entry)
            for module, _, path in (path.partition("=") for path in paths)
            for entry in path.split(":")
            if entry
        ]

    def check_options(self) -> None:
        if self.unrecognized and not self.flags["IgnoreUnrecognizedVMOptions"]:
            from pyjvm.launcher.usage import unrecognized_text

            raise LaunchError(unrecognized_text(self.unrecognized[0]))

    def complete(self) -> Library:
        """Check the whole, and work out all that was left open."""
        library = Library(self.java_home)
        self._measure_machine()
        self._size_heap()
        self._size_stack()
        tiers.settle(self.flags, self.given)
        self.flags |= {
            "JavaHome": library.home,
            "CacheDirectory": cache_directory(),
            "PythonExecutable": sys.executable,
            "PackageDirectory": os.path.dirname(pyjvm.__file__),
        }
        if self.flags["ManagementServer"]:
            self.add_numbered("jdk.module.addmods", "jdk.management.agent")
        self.properties = self._default_properties(library) | self.properties
        return library

    def _number(self, name: str) -> int:
        return int(self.flags[name])

    def _measure_machine(self) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        machine = allowed = memory, len(os.sched_getaffinity(0))
        if self.flags["UseContainerSupport"]:
            allowed = limits.memory_limit(machine[0]), limits.processor_limit(machine[1])
        self.flags["IsContainerized"] = allowed != machine
        for name, value in zip(("MaxRAM", "ActiveProcessorCount"), allowed, strict=True):
            if self._number(name) <= 0:
                self.flags[name] = value

    def _default_heap(self) -> int:
        def share(name: str) -> int:
            return int(self._number("MaxRAM") * float(self.flags[name]) / 100)

        if share("MinRAMPercentage") < SMALL_DEFAULT_HEAP:
            return max(share("MinRAMPercentage"), SMALLEST_HEAP)
        return max(share("MaxRAMPercentage"), SMALL_DEFAULT_HEAP)

    def _size_heap(self) -> None:
        initial, asked = self._number("InitialHeapSize"), self._number("MaxHeapSize")
        size = asked or max(self._default_heap(), initial)
        if size < SMALLEST_HEAP:
            raise LaunchError("Too small maximum heap: specify at least -Xmx2m")
        if initial > size:
            raise LaunchError("Initial heap size set to a larger value than the maximum heap size")
        if asked > LARGEST_HEAP:
            print(f"pyjvm: the heap is limited to {LARGEST_HEAP // GB} GB", file=sys.stderr)
        self.flags["MaxHeapSize"] = min(size + -size % MB, LARGEST_HEAP)

    def _size_stack(self) -> None:
        size = self._number("ThreadStackSize") or int(FLAGS["ThreadStackSize"][0])
        if not SMALLEST_STACK <= size <= LARGEST_STACK:
            raise LaunchError(
                f"The Java thread stack size specified is too {'large' if size > GB else 'small'}. "
                f"Specify at least {SMALLEST_STACK // KB}k and at most {LARGEST_STACK // GB}g"
            )
        self.flags["ThreadStackSize"] = size

    def _default_properties(self, library: Library) -> dict[str, str]:
        user_path = os.environ.get("LD_LIBRARY_PATH")
        properties = {
            "java.home": library.home,
            "java.class.path": "",
            "java.library.path": (f"{user_path}:" if user_path else "") + SYSTEM_LIBRARY_PATH,
            "sun.boot.library.path": f"{library.home}/lib",
            "java.vm.specification.name": "Java Virtual Machine Specification",
            "java.vm.specification.vendor": "Oracle Corporation",
            "java.vm.specification.version": FEATURE_VERSION,
            "java.vm.name": "pyjvm 64-Bit VM",
            "java.vm.vendor": "pyjvm",
            # Libraries expect it to start with the version of Java.
            "java.vm.version": f"{library.version}+0-pyjvm-{pyjvm.__version__}",
            "java.vm.info": MODE_NAMES[str(self.flags["Mode"])],
            "java.vm.compressedOopsMode": "Zero based",
            "jdk.debug": "release",
        }
        if self.flags["Mode"] != "int":
            properties["sun.management.compiler"] = "pyjvm Tiered Compilers"
        if self.flags["BootClassPath"]:
            properties["jdk.boot.class.path.append"] = str(self.flags["BootClassPath"])
        if self.flags["MaxDirectMemorySize"]:
            properties["sun.nio.MaxDirectMemorySize"] = str(self.flags["MaxDirectMemorySize"])
        if "AutoBoxCacheMax" in self.given:
            properties["java.lang.Integer.IntegerCache.high"] = str(self.flags["AutoBoxCacheMax"])
        if os.environ.get("DISPLAY"):  # without it the JDK knows that there are no windows
            properties["java.awt.headless"] = "true"
        return properties


def cache_directory() -> str:
    """It need not exist."""
    user_caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.abspath(os.environ.get("PYJVM_CACHE_DIR") or f"{user_caches}/pyjvm")
