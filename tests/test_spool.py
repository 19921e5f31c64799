"""What is compiled after exit, by whom, and what faults on the way come to."""

import contextlib
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.caches import (
    FINISHING,
    JOB,
    LOG,
    ONLY_JOB,
    OTHER,
    all_files,
    answer,
    await_writers,
    cached,
    embedded,
    no_finisher,
    processes_of,
    script,
    settle,
    spooled,
    wait_until,
)

NO_COMPILER = {"CC": "false"}
BATCH = ("-Xbatch", "-XX:CompileThreshold=5000")


@pytest.fixture
def cache(tmp_path):
    """No process outlives the test."""
    yield tmp_path / "cache"
    await_writers(tmp_path / "cache")
    for pid in processes_of(tmp_path / "cache"):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
    wait_until(lambda: not processes_of(tmp_path / "cache"))


@pytest.fixture
def vm(cold_pyjvm, cache):
    """It leaves a finisher at work."""
    variables = {**cold_pyjvm.variables, **FINISHING}
    return replace(cold_pyjvm, variables=variables).with_options(*ONLY_JOB)


@pytest.fixture(scope="module")
def job(javac):
    return ("-cp", javac({"Job": JOB, "Other": OTHER % 7}), "Job")


@pytest.fixture(scope="module")
def expected(hotspot, job):
    return answer(hotspot(*job))


@pytest.fixture
def hanging(tmp_path):
    """A C compiler that never ends, and a way to wait until it has started."""
    marker = tmp_path / "started"
    variables = {"CC": script(tmp_path / "cc", f"echo $$ >>'{marker}'; exec sleep 1000")}

    def started():
        wait_until(lambda: marker.exists() and marker.read_text())
        return int(marker.read_text().split()[0])

    return variables, started


def finishers(cache):
    """A child of one has the same command line until it runs the C compiler."""
    found = []
    for pid, line in processes_of(cache).items():
        with contextlib.suppress(ProcessLookupError):
            found += [pid] if b"pyjvm.jit.finisher" in line and os.getsid(pid) == pid else []
    return found


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def test_a_short_run_warms_the_next_which_leaves_nothing_to_do(vm, cache, job, expected):
    assert answer(vm(*job)) == expected
    settle(cache)
    with no_finisher(cache):
        second = vm(LOG, *job, env=NO_COMPILER)
    assert "Job::round" in cached(second)
    assert answer(second) == expected
    assert spooled(cache) == []


def test_closing_an_embedded_vm_does_the_same(vm, cache, job):
    program = f"""
import pyjvm
with pyjvm.JVM({str(job[1])!r}, {ONLY_JOB!r}) as jvm:
    jvm.run_main("Job")
"""
    embedded(vm)(program).checked()
    settle(cache)
    assert "Job::round" in cached(vm(LOG, *job, env=NO_COMPILER))


@pytest.mark.parametrize("option", ["-Drounds=1", "-XX:-FinishCompilesAfterExit", "-Xint"])
def test_nothing_is_left_where_there_is_no_gain_or_no_wish(vm, cache, job, option):
    vm(option, *job).checked()
    assert not (cache / "spool").exists()


def test_one_finisher_holds_nothing_of_the_users(vm, cache, job, hanging, tmp_path):
    variables, started = hanging
    for _ in range(3):
        # This returns only when nobody has the pipes open.
        subprocess.run(
            [*vm.words, *job],
            env=vm.environment() | variables,
            cwd=tmp_path,
            capture_output=True,
            check=True,
        )
        await_writers(cache)
    started()
    (pid,) = finishers(cache)
    assert Path(f"/proc/{pid}/cwd").readlink() == Path("/")
    os.kill(pid, signal.SIGTERM)
    wait_until(lambda: has_ended(pid) and not processes_of(cache))
    assert list(cache.rglob("*.scratch")) == []


def test_the_finisher_is_idle_by_default(vm, cache, job, hanging):
    vm(*job, env=hanging[0] | {"PYJVM_FINISH_COMPILES": ""}).checked()
    wait_until(lambda: finishers(cache))
    (pid,) = finishers(cache)
    wait_until(lambda: os.sched_getscheduler(pid) == os.SCHED_IDLE)


def test_a_worker_and_its_hanging_compiler_end_with_the_vm(vm, cache, job, hanging):
    variables, started = hanging
    with subprocess.Popen([*vm.words, *BATCH, *job], env=vm.environment() | variables) as process:
        compiler = started()
        process.kill()
    wait_until(lambda: has_ended(compiler) and not processes_of(cache))


@pytest.mark.parametrize("compiler", ["false", "no-such-compiler"])
def test_a_finisher_without_a_compiler_gives_up(vm, cache, job, expected, compiler):
    assert answer(vm(*job, env={"CC": compiler})) == expected
    settle(cache)
    assert spooled(cache) + list(cache.glob("code/*/*.so")) == []


@pytest.mark.parametrize("options", [(), BATCH], ids=["finisher", "worker"])
def test_a_compiler_process_that_is_killed_in_mid_write(
    vm, cache, job, expected, tmp_path, options
):
    killer = (
        """case "$*" in *-shared*) for last; do :; done; echo half >"$last"; kill -9 $PPID;; esac"""
    )
    assert answer(vm(*options, *job, env={"CC": script(tmp_path / "cc", killer)})) == expected
    settle(cache)
    assert answer(vm(*job)) == expected
    settle(cache)
    assert "Job::round" in cached(vm(LOG, *job, env=NO_COMPILER))


@pytest.mark.parametrize("damage", ["cut", "changed", "unfinished"])
def test_what_a_killed_vm_or_a_bad_disk_leaves_in_the_spool(vm, cache, job, expected, damage):
    with no_finisher(cache):
        vm(*job).checked()
    (file,) = spooled(cache)
    data = file.read_bytes()
    file.write_bytes(
        data[:50] + b"?" + data[51:] if damage == "changed" else data[: len(data) // 2]
    )
    if damage == "unfinished":
        file.rename(f"{file}.1.partial")
    vm(*job).checked()
    settle(cache)
    result = vm(LOG, *job, env=NO_COMPILER)
    assert "Job::round" in cached(result)
    assert answer(result) == expected


def test_truncated_files_in_every_part(vm, cache, job, expected):
    for _ in range(2):
        vm(*job).checked()
        settle(cache)
    for share in 0.9, 0.5, 0.01, 0:
        for file, data in all_files(cache).items():
            file.write_bytes(data[: int(len(data) * share)])
        assert answer(vm("-XX:-FinishCompilesAfterExit", *job, env=NO_COMPILER)) == expected
    vm(*job).checked()
    settle(cache)
    assert "Job::round" in cached(vm(LOG, *job, env=NO_COMPILER))


@pytest.mark.parametrize("options", [(), BATCH], ids=["finisher", "worker"])
def test_writes_that_fail_as_on_a_full_disk(vm, cache, job, expected, options):
    vm("-Drounds=1", *job).checked()  # for the copies of the libraries
    limited = replace(vm, words=("prlimit", "--fsize=9000", *vm.words))
    assert answer(limited(*options, *job)) == expected
    settle(cache)
    assert list(cache.rglob("*.partial")) + list(cache.rglob("*.scratch")) == []
    assert answer(vm(*options, *job, env=NO_COMPILER)) == expected


def test_eight_processes_on_one_cache(vm, cache, job, expected):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda options: answer(vm(*options, *job)), [(), (), (), BATCH] * 2)
    assert set(answers) == {expected}
    settle(cache)
    assert cached(vm(LOG, *job, env=NO_COMPILER))


def test_the_folder_may_be_deleted_between_runs(vm, cache, job, expected):
    with no_finisher(cache):
        vm(*job).checked()
    shutil.rmtree(cache)
    assert answer(vm(*job, env=NO_COMPILER)) == expected


def test_no_secret_reaches_any_file(vm, cache, job):
    pin = 0x1122334455667788
    secrets = ("-Dkey=hunter-key", f"-Dpin={pin}", *job, "hunter-", "argument")
    variables = {"WORD": "hunter-word"}
    with no_finisher(cache):
        vm(*secrets, env=variables).checked()
    requests = all_files(cache / "spool")
    assert any(b"Job::step" in data for data in requests.values())
    for _ in range(3):
        result = vm(LOG, *secrets, env=variables)
        settle(cache)
    assert "Job::round" in cached(result)
    assert list(cache.glob("boot/*.snapshot"))
    forms = [b"hunter-", "hunter-".encode("utf-16-le"), pin.to_bytes(8, "little"), b"%d" % pin]
    files = requests | all_files(cache)
    assert [file for file, data in files.items() if any(form in data for form in forms)] == []


def test_all_is_private_whatever_the_umask(vm, cache, job):
    replace(vm, words=("sh", "-c", 'umask 0; exec "$@"', "-", *vm.words))(*job).checked()
    await_writers(cache)
    wait_until(lambda: list(cache.glob("code/*/index")) and not processes_of(cache))
    assert [path for path in [cache, *cache.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_the_finisher_keeps_the_whole_folder_within_its_bound(vm, cache, job):
    (cache / "code").mkdir(0o700, parents=True)
    cache.chmod(0o700)
    old = cache / "code" / "old"
    old.write_bytes(bytes(3 << 20))
    os.utime(old, (1, 1))
    vm("-XX:ClassCacheSize=0", "-XX:CacheSize=2m", *job).checked()
    settle(cache)
    assert not old.exists()
    assert sum(map(len, all_files(cache).values())) <= 2 << 20
