"""The compiler's process for a running VM: requests come in, and files go to the cache.

Its standard input is a socket, on which the VM announces each batch of requests and gets a
reply for each request. The batches themselves are in a file, its standard output. It ends when
the VM does.
"""

import contextlib
import gc
import os
import select
import shutil
import signal
import socket
import threading
from pathlib import Path

from pyjvm._vm import trim_cache
from pyjvm.cache.store import make_private_folder
from pyjvm.jit.compiler import Job, build, translate
from pyjvm.jit.processes import defer_collection, detach
from pyjvm.jit.request import decode_batch
from pyjvm.jit.toolchain import Toolchain
from pyjvm.tiering.protocol import BATCH, REPLY, Limit

SOCKET, BATCHES = 0, 1


def _reply(job: Job) -> bytes:
    reason = job.reason.encode(errors="replace")[: Limit.REASON_SIZE - 1]
    return REPLY.pack(job.outcome, len(reason)) + reason


def _serve(folder: Path, channel: socket.socket) -> None:
    toolchain = Toolchain()
    while len(message := channel.recv(BATCH.size, socket.MSG_WAITALL)) == BATCH.size:
        offset, size = BATCH.unpack(message)
        jobs = [translate(request) for request in decode_batch(os.pread(BATCHES, size, offset))]
        with contextlib.suppress(OSError):
            make_private_folder(folder)  # the cache may be deleted at any time
        build(jobs, toolchain, folder)
        channel.sendall(b"".join(map(_reply, jobs)))
        gc.collect()


def _interrupt_when_alone() -> None:
    hang_up = select.poll()
    hang_up.register(SOCKET, select.POLLHUP)
    hang_up.poll()
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGALRM)


def main(folder: str, size_limit: str) -> None:
    """Serve until the VM has gone. In place of the cache's limit there may be "temporary"."""
    with contextlib.suppress(SystemExit):
        detach()
        defer_collection()
        watcher = threading.Thread(target=_interrupt_when_alone, daemon=True)
        watcher.start()
        with contextlib.suppress(ConnectionError):
            _serve(Path(folder), socket.socket(fileno=os.dup(SOCKET)))
        watcher.join()  # for the interrupt, which must not come during what follows
    if size_limit == "temporary":
        shutil.rmtree(folder, ignore_errors=True)  # the VM may have several workers
    else:
        trim_cache(Path(folder).parent.parent, int(size_limit))
