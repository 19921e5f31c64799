"""From requests to a module, and to its units' entries in a store."""

import hashlib
from dataclasses import dataclass, field

from pyjvm.cache.store import Store
from pyjvm.jit import operations as ops
from pyjvm.jit.emitter import Function, emit_function, emit_module
from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.metadata import add_variant, encode_variant
from pyjvm.jit.notes import take_notes
from pyjvm.jit.pipeline import optimize
from pyjvm.jit.request import ROOT, Facts, RefusedError, Request
from pyjvm.jit.toolchain import CompilerError, Toolchain
from pyjvm.tiering.protocol import Outcome, Probe


@dataclass
class Job:
    """A request on its way through the compiler."""

    facts: Facts
    function: Function | None = None
    called: set[int] = field(default_factory=set)  # the slots of the methods that it did not inline
    outcome: Outcome = Outcome.REFUSED
    reason: str = ""


def translate(request: Request) -> Job:
    """The job has a function, or else a reason."""
    job = Job(Facts(request))
    try:
        graph = optimize(job.facts)
        job.function = emit_function(graph, job.facts)
        targets = (node.inputs[0] for node in graph.nodes() if node.op is ops.CALL)
        job.called = {target.k for target in targets if target.op is ops.LINKED}
        take_notes(job.facts, graph, job.function)
    except RefusedError as refusal:
        job.reason = str(refusal)
    except Exception as error:  # a fault in the compiler must cost only this method
        job.reason = f"internal error: {error!r}"
    return job


def build(jobs: list[Job], toolchain: Toolchain, store: Store) -> None:
    """Give each job its outcome. One module serves them all, unless the C compiler rejects it."""
    translated = [job for job in jobs if job.function]
    if not translated or _build_module(translated, toolchain, store):
        return
    if _build_module([], toolchain, store):
        for job in translated:
            _build_module([job], toolchain, store)
    else:
        for job in jobs:
            job.outcome = Outcome.NO_COMPILER


def _build_module(jobs: list[Job], toolchain: Toolchain, store: Store) -> bool:
    functions = [job.function for job in jobs if job.function]
    source = emit_module(functions)
    is_c2 = all(job.facts.request.level >= C2_LEVEL for job in jobs)
    key = int.from_bytes(hashlib.sha256(f"{is_c2}{source}".encode()).digest()[:8])
    name = f"jit_{key:016x}"
    try:
        store.write(f"{name}.so", toolchain.build(name, source, store.folder, is_c2))
        for index, (job, function) in enumerate(zip(jobs, functions, strict=True)):
            entry = f"{job.facts.advice(Probe.METHOD_FINGERPRINT, ROOT):016x}"
            variant = encode_variant(job.facts, function.words, key, index)
            with store.changing:
                store.write(entry, add_variant(store.read(entry), variant))
            job.outcome, job.reason = Outcome.COMPILED, ""
    except (CompilerError, OSError) as error:
        for job in jobs:
            job.reason = str(error)
        return False
    return True
