"""One worker process, and the watch on its time, memory and disk."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread
from typing import Any

import numpy as np
import pandas as pd
import psutil

from course import CourseError, sandbox
from kmeans_lib.selfcheck.hints import Mistake

TICK = 0.1
START_SECONDS = 120
MOST_PROCESSES = 16
MOST_REPLY_BYTES = 16 * 2**20
MOST_DISK_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Limits:
    """What a submission may use. On Linux, time in the queue for a processor does not count."""

    seconds: float
    megabytes: int
    sandboxed: bool

    @property
    def cell_seconds(self) -> float:
        """A cell may do three times the work of one call."""
        return 3 * self.seconds

    @property
    def total_seconds(self) -> float:
        """A whole submission's share of the clock."""
        return 300 + 20 * self.seconds


class Stopped(Mistake):
    """The worker had to be killed, or died."""


def from_json(value: dict[str, Any]) -> Any:
    """Undo the worker's ``to_json``."""
    if "__frame__" in value:
        return pd.DataFrame(**value["__frame__"])
    return np.array(value["__array__"]) if "__array__" in value else value


def seconds_queued(pid: int) -> float:
    """How long a process has spent waiting for a busy processor, if the system can say."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
    except (OSError, ValueError, IndexError):
        return 0.0


class Process:
    """A running ``worker.py``, in a scratch folder of its own."""

    def __init__(self, limits: Limits, data: Path) -> None:
        self.limits = limits
        self.folder = TemporaryDirectory(prefix="kmeans-grading-", ignore_cleanup_errors=True)
        self.scratch = Path(self.folder.name)
        sandbox.furnish(self.scratch)
        if data.is_dir():
            shutil.copytree(data, self.scratch / data.name)
        command = [sys.executable, "-m", "course.worker"]
        command += [str(limits.megabytes * 2**20), str(round(limits.total_seconds))]
        if limits.sandboxed:
            command = sandbox.bubblewrap(self.scratch) + command
        with TemporaryFile() as errors:
            self.child = psutil.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.scratch,
                env=sandbox.environment(self.scratch),
                start_new_session=True,
            )
            try:
                self.exchange(b"", START_SECONDS)
            except Stopped as stop:
                errors.seek(0)
                details = errors.read().decode(errors="replace")
                raise CourseError(f"Python would not start ({stop.cause}).\n{details}") from None

    def ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        """The worker's reply. If it passes a limit first, kill it and raise ``Stopped``."""
        return self.exchange(pickle.dumps(request), seconds)

    def exchange(self, message: bytes, seconds: float) -> dict[str, Any]:
        """Send a message and read a reply, on a thread that is allowed to get stuck."""
        replies: list[Any] = []

        def talk() -> None:
            with suppress(OSError, ValueError, TypeError, RecursionError):
                self.child.stdin.write(message)
                self.child.stdin.flush()
                line = self.child.stdout.readline(MOST_REPLY_BYTES)
                replies.append(json.loads(line, object_hook=from_json))

        talker = Thread(target=talk, daemon=True)
        talker.start()
        try:
            self.watch(talker, seconds)
            if not replies or not isinstance(replies[0], dict):
                raise Stopped("Python quit, crashed, or gave an unreadable result.", "crash")
        except BaseException:
            self.close()
            raise
        return replies[0]

    def watch(self, talker: Thread, seconds: float) -> None:
        """Wait for the thread. The clock runs whether the worker computes, sleeps or blocks."""
        started, queued_before = time.monotonic(), None
        talker.join(TICK)
        while talker.is_alive():
            family = self.family()
            queued = max((seconds_queued(member["pid"]) for member in family), default=0)
            queued_before = queued if queued_before is None else queued_before
            elapsed = time.monotonic() - started
            if elapsed - (queued - queued_before) > seconds or elapsed > self.limits.total_seconds:
                hint = f"Stopped after {seconds:g} seconds. Does every loop have a stopping rule?"
                raise Stopped(hint, "timeout")
            if len(family) > MOST_PROCESSES:
                raise Stopped("It started too many processes.", "process limit")
            if sum(member["memory_info"].rss for member in family) > self.limits.megabytes * 2**20:
                hint = f"It was stopped for using over {self.limits.megabytes} MB of memory."
                raise Stopped(hint, "memory limit")
            if self.disk_bytes() > MOST_DISK_BYTES:
                raise Stopped("It wrote too much to disk.", "disk limit")
            talker.join(TICK)

    def family(self) -> list[dict[str, Any]]:
        """Measurements of the worker and of everything that it has started."""
        members = []
        with suppress(psutil.Error):
            for member in [self.child, *self.child.children(recursive=True)]:
                with suppress(psutil.Error):
                    members.append(member.as_dict(["pid", "memory_info"]))
        return [member for member in members if None not in member.values()]

    def disk_bytes(self) -> int:
        """The size of the scratch folder."""
        total = 0
        for folder, _, names in os.walk(self.scratch):
            for name in names:
                with suppress(OSError):
                    total += Path(folder, name).lstat().st_size
        return total

    def close(self) -> None:
        """Kill the worker and whatever it started, and delete the scratch folder."""
        if self.child.returncode is None:
            with suppress(psutil.Error):
                for member in [*self.child.children(recursive=True), self.child]:
                    with suppress(psutil.Error):
                        member.kill()
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
        self.folder.cleanup()
