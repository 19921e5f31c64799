"""The flags of the tiers: what -client, -Xcomp and the machine imply, and what makes no sense."""

from pyjvm.launcher import LaunchError
from pyjvm.launcher.flags import KB, MB, FlagValue

C1_LEVEL, C2_LEVEL = 1, 4
DETECTORS = ("counter", "sampling", "trace")
MAX_DEFAULT_COMPILERS = 4
CLIENT_DEFAULTS = {
    "CompileThreshold": 1500,
    "InitialCodeCacheSize": 160 * KB,
    "ReservedCodeCacheSize": 32 * MB,
}
LARGEST = 2**31
POSITIVE = (
    "CICompilerCount",
    "CounterHalfLifeTime",
    "HotSpotSamplingInterval",
    "ReservedCodeCacheSize",
)


def settle(flags: dict[str, FlagValue], given: set[str]) -> None:
    """What the user has given wins over what is implied."""
    flags["HasExactThreshold"] = "CompileThreshold" in given
    if not flags["TieredCompilation"]:
        flags["TieredStopAtLevel"] = C2_LEVEL
    if flags["IsClient"]:
        flags |= {name: value for name, value in CLIENT_DEFAULTS.items() if name not in given}
        flags["TieredStopAtLevel"] = min(int(flags["TieredStopAtLevel"]), C1_LEVEL)
    if flags["Mode"] == "comp":
        flags["BackgroundCompilation"] = False
    if not flags["CICompilerCount"]:
        half = int(flags["ActiveProcessorCount"]) // 2
        flags["CICompilerCount"] = max(1, min(half, MAX_DEFAULT_COMPILERS))
    _check(flags)
    initial, reserved = int(flags["InitialCodeCacheSize"]), int(flags["ReservedCodeCacheSize"])
    if initial > reserved and "InitialCodeCacheSize" in given:
        raise LaunchError(
            f"Invalid ReservedCodeCacheSize: {reserved // KB}K. "
            f"Must be at least InitialCodeCacheSize={initial // KB}K."
        )
    flags["InitialCodeCacheSize"] = min(initial, reserved)


def _check(flags: dict[str, FlagValue]) -> None:
    for name in POSITIVE:
        if not 0 < int(flags[name]) <= LARGEST:
            raise LaunchError(f"Invalid {name}: {flags[name]} (from 1 to {LARGEST})")
    if flags["HotSpotDetection"] not in DETECTORS:
        raise LaunchError(
            f"Invalid HotSpotDetection: {flags['HotSpotDetection']} (one of {', '.join(DETECTORS)})"
        )
