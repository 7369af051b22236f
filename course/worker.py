"""Inside the sandbox: runs a student's cells and calls their functions, as the grader asks.

Requests arrive pickled, from the trusted grader. Replies leave as lines of JSON, so that
nothing a student returns can run in the grader. No test ever enters this process.
"""

import builtins
import gc
import json
import os
import pickle
import sys
from importlib import import_module
from typing import Any

from traitlets.config import Config

from course.shell import MOST_TEXT, Shell
from course.stand_in import stand_in

MOST_FILE_BYTES = 64 * 2**20


def to_json(value: Any) -> Any:
    """Plain data for what JSON cannot hold."""
    if type(value).__name__ == "DataFrame":
        return {"__frame__": value.to_dict("split")}
    if hasattr(value, "tolist"):
        plain = value.tolist()
        return {"__array__": plain} if isinstance(plain, list) else plain
    return f"a {type(value).__name__}"


def private_watcher() -> Any:
    """The module that watches calls, in a copy that the notebook's imports do not reach."""
    module = import_module("kmeans_lib.selfcheck.watching")
    for name in [name for name in sys.modules if name.startswith("kmeans_lib.selfcheck")]:
        del sys.modules[name]
    delattr(sys.modules["kmeans_lib"], "selfcheck")
    return module


def limit_resources(memory_bytes: int, cpu_seconds: int) -> None:
    """Limits that the system enforces at once. The grader watches for the rest."""
    if sys.platform == "linux":
        import resource

        for kind, most in (
            # Reserved address space counts here, so leave room above the limit on real use.
            (resource.RLIMIT_DATA, memory_bytes + 2**31),
            (resource.RLIMIT_CPU, cpu_seconds),
            (resource.RLIMIT_FSIZE, MOST_FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))


class Worker:
    """A student's namespace. Each public method answers the request of that name."""

    def __init__(self) -> None:
        self.watching = private_watcher()
        self.shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.names = self.shell.user_ns
        self.at_first = dict(self.names)
        self.pinned: dict[str, Any] = {}

    def restart(self) -> None:
        """Forget every name, but keep the modules that have been loaded."""
        self.names.clear()
        self.names.update(self.at_first)
        self.pinned.clear()

    def cell(self, code: str, showing: bool) -> dict[str, Any]:
        """Run a cell."""
        report = self.shell.report(code, showing)
        self.names.update(self.pinned)
        return report

    def text_of(self, name: str) -> dict[str, Any]:
        """A variable's value."""
        return {"answer": str(self.names.get(name, ""))}

    def call(self, name: str, banned: tuple[str, ...], seconds: float, arguments: tuple) -> dict:
        """Call a function, watched as the self-check watches it."""
        if name not in self.names:
            missing = f"`{name}` is not defined. Does its cell run without an error?"
            return {"error": missing, "cause": "missing function"}
        try:
            return {"answer": self.watching.call(self.names[name], banned, seconds, *arguments)}
        except self.watching.Mistake as mistake:
            return {"error": str(mistake)[:MOST_TEXT], "cause": mistake.cause}

    def pin(self, name: str) -> None:
        """Keep a function under its name, whatever later cells do."""
        self.pinned[name] = self.names.get(name)

    def mend(self, name: str, model_code: str, examples: tuple, runs: bool) -> None:
        """Pin the model's function in place of the student's."""
        # The model has a namespace of its own, in which `sum` and `max` mean what they should.
        names = {key: value for key, value in self.names.items() if not hasattr(builtins, key)}
        exec(model_code, names)
        self.names[name] = stand_in(names[name], self.names.get(name), examples, runs)
        self.pin(name)


def serve() -> None:
    """Answer requests until the grader hangs up."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    # Importing a library makes many objects and little rubbish, so collect less often.
    gc.set_threshold(100_000)
    worker = Worker()
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    reply: dict[str, Any] = {}
    while True:
        print(json.dumps(reply, default=to_json, skipkeys=True), file=replies, flush=True)
        request, *details = pickle.load(requests)
        reply = getattr(worker, request)(*details) or {}


if __name__ == "__main__":
    limit_resources(*map(int, sys.argv[1:]))
    serve()
