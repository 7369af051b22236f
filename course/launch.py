"""Start a worker: as a copy of a template where Linux allows that, or else from nothing."""

import socket
import struct
import subprocess
import sys
import weakref
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

import psutil

from course import sandbox

TEMPLATE_SECONDS = 300
CREDENTIALS = struct.Struct("3i")  # a process, its user and its group


class Launched(NamedTuple):
    """A worker, the two ends of the line to it, and its scratch folder."""

    child: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    folder: TemporaryDirectory[str]


def scratch_folder(inside: str | None = None) -> TemporaryDirectory[str]:
    """A new, empty folder."""
    return TemporaryDirectory(prefix="kmeans-grading-", dir=inside, ignore_cleanup_errors=True)


def afresh(limits: list[str], sandboxed: bool, errors: IO[bytes]) -> Launched:
    """A worker in a new Python."""
    folder = scratch_folder()
    scratch = Path(folder.name)
    sandbox.furnish(scratch)
    command = [sys.executable, "-m", "course.worker", *limits]
    child = psutil.Popen(
        sandbox.bubblewrap(scratch) + command if sandboxed else command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
        cwd=scratch,
        env=sandbox.environment(sandbox.HOME if sandboxed else folder.name),
        start_new_session=True,
    )
    return Launched(child, child.stdin, child.stdout, folder)


class Template:
    """A running ``template.py``, which serves one worker at a time."""

    def __init__(self, setup: str) -> None:
        self.folder = scratch_folder()
        scratch = Path(self.folder.name)
        sandbox.furnish(scratch)
        self.line, theirs = socket.socketpair()
        command = [sys.executable, "-m", "course.template", setup]
        with theirs:
            process = subprocess.Popen(
                sandbox.bubblewrap(scratch, for_template=True) + command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=sandbox.environment(sandbox.HOME),
                start_new_session=True,
            )
        weakref.finalize(self, self.stop, process, self.line)

    @staticmethod
    def stop(process: subprocess.Popen[Any], line: socket.socket) -> None:
        """End the template, and with it any copy."""
        line.close()
        process.kill()
        process.wait()

    def copy(self, limits: list[str]) -> Launched | None:
        """A worker, or None if this system will not isolate one."""
        folder = scratch_folder(self.folder.name)
        request = " ".join([Path(folder.name).name, *limits]).encode()
        ours, theirs = socket.socketpair()
        with ours:
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)
            ours.settimeout(TEMPLATE_SECONDS)
            try:
                with theirs:
                    socket.send_fds(self.line, [request], [theirs.fileno()])
                isolated, senders, *_ = ours.recvmsg(1, socket.CMSG_SPACE(CREDENTIALS.size))
            except OSError:
                isolated = b""
            if not isolated:
                self.line.close()  # So that later students do not wait for it.
                folder.cleanup()
                return None
            ours.settimeout(None)
            child = psutil.Process(CREDENTIALS.unpack(senders[0][2])[0])
            return Launched(child, ours.makefile("wb"), ours.makefile("rb"), folder)


@lru_cache(maxsize=1)
def template(setup: str) -> Template:
    """This grading process's template for an assignment."""
    return Template(setup)


def launch(setup: str, limits: list[str], sandboxed: bool, errors: IO[bytes]) -> Launched:
    """A worker with these arguments to ``limit_resources``, perhaps with ``setup``'s libraries."""
    return (sandboxed and template(setup).copy(limits)) or afresh(limits, sandboxed, errors)
