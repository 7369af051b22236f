"""One worker process, and the watch on its time, memory and disk."""

import json
import os
import pickle
import shutil
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from typing import Any

import numpy as np
import pandas as pd
import psutil

from course import CourseError
from course.assignment import DATA_FOLDER, Assignment
from course.launch import launch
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

    def __init__(self, limits: Limits, assignment: Assignment) -> None:
        self.limits, self.closed = limits, False
        self.outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self.inbox: SimpleQueue[Any] = SimpleQueue()
        most = [str(limits.megabytes * 2**20), str(round(limits.total_seconds))]
        with TemporaryFile() as errors:
            launched = launch(assignment.setup, most, limits.sandboxed, errors)
            self.child, self.requests, self.replies, self.folder = launched
            if assignment.data.is_dir():
                shutil.copytree(assignment.data, Path(self.folder.name, DATA_FOLDER))
            Thread(target=self.talk, daemon=True).start()
            try:
                self.exchange(b"", START_SECONDS)
            except Stopped as stop:
                errors.seek(0)
                details = errors.read().decode(errors="replace")
                raise CourseError(f"Python would not start ({stop.cause}).\n{details}") from None

    def ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        """The worker's reply. If it passes a limit first, kill it and raise ``Stopped``."""
        return self.exchange(pickle.dumps(request), seconds)

    def talk(self) -> None:
        """Send each message and read its reply, on a thread that is allowed to get stuck."""
        for message in iter(self.outbox.get, None):
            reply = None
            with suppress(Exception):  # It may be any bytes at all.
                self.requests.write(message)
                self.requests.flush()
                reply = json.loads(self.replies.readline(MOST_REPLY_BYTES), object_hook=from_json)
            self.inbox.put(reply)
        with suppress(OSError), self.replies:
            self.requests.close()

    def exchange(self, message: bytes, seconds: float) -> dict[str, Any]:
        """Send a message, and return the reply."""
        self.outbox.put(message)
        try:
            reply = self.watch(seconds)
            if not isinstance(reply, dict):
                raise Stopped("Python quit, crashed, or gave an unreadable result.", "crash")
        except BaseException:
            self.close()
            raise
        return reply

    def watch(self, seconds: float) -> Any:
        """Wait for a reply. The clock runs whether the worker computes, sleeps or blocks."""
        started, queued_before = time.monotonic(), None
        while True:
            with suppress(Empty):
                return self.inbox.get(timeout=TICK)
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
        for folder, _, names in os.walk(self.folder.name):
            for name in names:
                with suppress(OSError):
                    total += Path(folder, name).lstat().st_size
        return total

    def close(self) -> None:
        """Kill the worker and whatever it started, and delete the scratch folder."""
        if not self.closed:
            self.closed = True
            self.outbox.put(None)
            with suppress(psutil.Error):
                for member in [*self.child.children(recursive=True), self.child]:
                    with suppress(psutil.Error):
                        member.kill()
            if sys.platform != "win32" and not self.limits.sandboxed:
                with suppress(OSError):
                    os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()
        self.folder.cleanup()
