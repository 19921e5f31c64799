"""From requests to a module, and to its units' entries in a folder's index."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from pyjvm.cache.index import Entry, changing, module_file
from pyjvm.cache.store import write_sealed
from pyjvm.jit import operations as ops
from pyjvm.jit.emitter import Function, emit_function, emit_module
from pyjvm.jit.frontend.inlining import C2_LEVEL
from pyjvm.jit.metadata import add_variant, encode_variant
from pyjvm.jit.notes import take_notes
from pyjvm.jit.pipeline import optimize
from pyjvm.jit.request import ROOT, Facts, RefusedError, Request
from pyjvm.jit.toolchain import CompilerError, NoCompilerError, Toolchain, module_key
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


def build(jobs: list[Job], toolchain: Toolchain, folder: Path) -> None:
    """Give each job its outcome. One module serves them all, unless the C compiler rejects it."""
    translated = [job for job in jobs if job.function]
    try:
        if translated and not _try_module(translated, toolchain, folder):
            _build_module([], toolchain, folder)
            for job in translated:
                _try_module([job], toolchain, folder)
    except (CompilerError, OSError) as error:
        for job in jobs:
            job.outcome, job.reason = Outcome.NO_COMPILER, str(error)


def _try_module(jobs: list[Job], toolchain: Toolchain, folder: Path) -> bool:
    try:
        _build_module(jobs, toolchain, folder)
    except NoCompilerError:
        raise
    except CompilerError as error:
        for job in jobs:
            job.reason = str(error)
        return False
    return True


def _build_module(jobs: list[Job], toolchain: Toolchain, folder: Path) -> None:
    functions = [job.function for job in jobs if job.function]
    source = emit_module(functions)
    is_c2 = all(job.facts.request.level >= C2_LEVEL for job in jobs)
    key = module_key(source, is_c2)
    file = module_file(folder, key)
    write_sealed(file, toolchain.build(file, source, is_c2))
    with changing(folder) as index:
        for unit, (job, function) in enumerate(zip(jobs, functions, strict=True)):
            method = job.facts.advice(Probe.METHOD_FINGERPRINT, ROOT)
            variant = encode_variant(job.facts, function.words, key, unit)
            variants = add_variant(index.get(method).data, variant)
            index.put(method, Entry(time.time_ns(), key, variants))
            job.outcome, job.reason = Outcome.COMPILED, ""
