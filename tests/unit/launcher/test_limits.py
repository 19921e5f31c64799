import pytest

from pyjvm.launcher import limits
from pyjvm.launcher.flags import GB


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Makes a mock of /proc/self/cgroup and of the files under /sys/fs/cgroup."""

    def make(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    monkeypatch.setattr(limits, "MEMBERSHIP", str(tmp_path / "membership"))
    monkeypatch.setattr(limits, "MOUNT", str(tmp_path))
    return make


def measure():
    return limits.memory_limit(64 * GB), limits.processor_limit(16)


def test_without_control_groups_the_machine_is_the_limit(groups):
    assert measure() == (64 * GB, 16)


def test_version_2_takes_the_tightest_limit_up_the_tree(groups):
    groups(
        "0::/pod/app",
        {
            "pod/memory.max": str(2 * GB),
            "pod/cpu.max": "max 100000",
            "pod/app/memory.max": "max",
            "pod/app/cpu.max": "250000 100000",
        },
    )
    assert measure() == (2 * GB, 3)


def test_version_1_in_a_container_has_its_group_at_the_root(groups):
    groups(
        "5:memory:/docker/a1\n4:cpu,cpuacct:/docker/a1\n3:cpuset:/",
        {
            "memory/memory.limit_in_bytes": str(GB),
            "cpu/cpu.cfs_quota_us": "50000",
            "cpu/cpu.cfs_period_us": "100000",
        },
    )
    assert measure() == (GB, 1)


def test_version_1_without_limits(groups):
    groups(
        "5:memory:/\n4:cpu:/",
        {"memory/memory.limit_in_bytes": str(2**63 - 4096), "cpu/cpu.cfs_quota_us": "-1"},
    )
    assert measure() == (64 * GB, 16)
