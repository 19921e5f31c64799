"""The compiler's process. It never touches the VM: requests come in, and files go to the cache.

Its standard input is a socket, on which the VM announces each batch of requests and gets a
reply for each request. The batches themselves are in a file, its standard output, so that a VM
that is exiting can leave its queue behind without waiting.
"""

import contextlib
import gc
import hashlib
import math
import os
import re
import shutil
import signal
import socket
import sys
from dataclasses import dataclass
from pathlib import Path

from pyjvm.cache.store import Store
from pyjvm.jit.emitter import Function, emit_function, emit_module
from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.ir import Graph
from pyjvm.jit.ir_text import format_graph
from pyjvm.jit.metadata import add_variant, encode_variant
from pyjvm.jit.pipeline import optimize
from pyjvm.jit.request import ROOT, Facts, RefusedError, Request, decode_batch
from pyjvm.jit.toolchain import CompilerError, Toolchain
from pyjvm.tiering.protocol import BATCH, REPLY, Limit, Outcome, Probe

CPU_SECONDS_AFTER_EXIT = 10
SECONDS_AFTER_EXIT = 60
NICENESS_AFTER_EXIT = 10
STORE_LIMIT = 512 << 20
SOCKET, BATCHES, FIRST_INHERITED = 0, 1, 3


@dataclass
class Job:
    """A request on its way through the compiler."""

    facts: Facts
    function: Function | None = None
    outcome: Outcome = Outcome.REFUSED
    reason: str = ""


def _listing(facts: Facts, graph: Graph) -> str:
    methods = [f"@{i} {facts.name(i)}" for i in range(len(facts.symbols)) if facts.name(i)]
    return "\n".join([*methods, format_graph(graph), ""])


def _dump(facts: Facts, graph: Graph, function: Function) -> None:
    """Show the IR and the C, if CompileCommand=print or a folder in PYJVM_JIT_DUMP asks for it."""
    if facts.advice(Probe.IS_PRINTED, ROOT):
        facts.remarks += [_listing(facts, graph), emit_module([function])]
    if folder := os.environ.get("PYJVM_JIT_DUMP"):
        name = re.sub(r"[^\w$]+", ".", f"{facts.name(ROOT)}.{facts.request.osr_step}")
        Path(folder, f"{name}.ir").write_text(_listing(facts, graph))
        Path(folder, f"{name}.c").write_text(emit_module([function]))


class Compiler:
    """Turns batches of requests into modules and entries in a store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.toolchain = Toolchain(store.folder)

    def compile(self, requests: list[Request]) -> list[Job]:
        """One module serves them all, unless the C compiler rejects it."""
        jobs = [self._translate(request) for request in requests]
        translated = [job for job in jobs if job.function]
        if not translated or self._build(translated):
            return jobs
        if self._build([]):
            for job in translated:
                self._build([job])
        else:
            for job in jobs:
                job.outcome = Outcome.NO_COMPILER
        return jobs

    def _translate(self, request: Request) -> Job:
        job = Job(Facts(request))
        try:
            graph = optimize(job.facts)
            job.function = emit_function(graph, job.facts)
            _dump(job.facts, graph, job.function)
        except RefusedError as refusal:
            job.reason = str(refusal)
        except Exception as error:  # a fault in the compiler must cost only this method
            job.reason = f"internal error: {error!r}"
        return job

    def _build(self, jobs: list[Job]) -> bool:
        functions = [job.function for job in jobs if job.function]
        source = emit_module(functions)
        is_c2 = all(job.facts.request.level >= C2_LEVEL for job in jobs)
        key = int.from_bytes(hashlib.sha256(f"{is_c2}{source}".encode()).digest()[:8])
        name = f"jit_{key:016x}"
        try:
            self.store.write(f"{name}.so", self.toolchain.build(name, source, is_c2))
            for index, (job, function) in enumerate(zip(jobs, functions, strict=True)):
                entry = f"{job.facts.advice(Probe.METHOD_FINGERPRINT, ROOT):016x}"
                variant = encode_variant(job.facts, function.words, key, index)
                self.store.write(entry, add_variant(self.store.read(entry), variant))
                job.outcome, job.reason = Outcome.COMPILED, ""
        except (CompilerError, OSError) as error:
            for job in jobs:
                job.reason = str(error)
            return False
        return True


def _reply(job: Job) -> bytes:
    reason = job.reason.encode(errors="replace")[: Limit.REASON_SIZE - 1]
    return REPLY.pack(job.outcome, len(reason)) + reason


def _cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def serve(compiler: Compiler, channel: socket.socket) -> None:
    """Compile until the VM has gone and its queue is done, or the time for that is up."""
    cpu_limit = math.inf
    while len(message := channel.recv(BATCH.size, socket.MSG_WAITALL)) == BATCH.size:
        offset, size = BATCH.unpack(message)
        jobs = compiler.compile(list(decode_batch(os.pread(BATCHES, size, offset))))
        try:
            channel.sendall(b"".join(map(_reply, jobs)))
        except OSError:
            if cpu_limit == math.inf:
                cpu_limit = _cpu_seconds() + CPU_SECONDS_AFTER_EXIT
                os.nice(NICENESS_AFTER_EXIT)
                signal.alarm(SECONDS_AFTER_EXIT)
        if jobs[0].outcome is Outcome.NO_COMPILER or _cpu_seconds() > cpu_limit:
            return
        gc.collect()


def main(folder: str, is_temporary: str) -> None:
    """Let go of the user's terminal and files, and serve."""
    os.setsid()
    os.closerange(FIRST_INHERITED, os.sysconf("SC_OPEN_MAX"))
    os.umask(0o077)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    # A batch's graphs all live until it is done, so only then is there anything to collect.
    gc.disable()
    gc.freeze()
    store = Store(Path(folder))
    try:
        with contextlib.suppress(ConnectionError):
            serve(Compiler(store), socket.socket(fileno=SOCKET))
    finally:
        if int(is_temporary):
            shutil.rmtree(folder, ignore_errors=True)  # the VM may have several workers
        else:
            store.trim(STORE_LIMIT)
