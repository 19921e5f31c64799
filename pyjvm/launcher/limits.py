"""The memory and the processors that Linux's control groups, version 1 or 2, allow this process."""

import os

MEMBERSHIP = "/proc/self/cgroup"
MOUNT = "/sys/fs/cgroup"


def _words(path: str) -> list[bytes]:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().split()
    except OSError:
        return []


def _folders(controller: str) -> list[str]:
    """The folders of our group and of those above it, all of whose limits apply."""
    folders = []
    for line in _words(MEMBERSHIP):
        controllers, _, path = os.fsdecode(line).partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            root = f"{MOUNT}/{controller}" if controllers else MOUNT
            steps = path.rstrip("/").split("/")
            folders += [root + "/".join(steps[: depth + 1]) for depth in range(len(steps))]
    return folders


def memory_limit(physical: int) -> int:
    """The bytes that we may use, of the machine's `physical` ones."""
    limits = [physical]
    for folder in _folders("memory"):
        words = _words(f"{folder}/memory.max") or _words(f"{folder}/memory.limit_in_bytes")
        limits += [int(word) for word in words if word.isdigit()]
    return min(limits)


def processor_limit(available: int) -> int:
    """How many of the `available` processors our quota keeps busy, rounded up."""
    limits = [available]
    for folder in _folders("cpu"):
        words = _words(f"{folder}/cpu.max") or _words(f"{folder}/cpu.cfs_quota_us")
        if words and words[0].isdigit():
            quota, period = words if words[1:] else words + _words(f"{folder}/cpu.cfs_period_us")
            limits.append(-(-int(quota) // int(period)))
    return min(limits)
