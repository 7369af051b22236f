"""Inside the sandbox: a worker with its libraries loaded, which is copied for each student.

It runs no student's code and sees no test. Bubblewrap keeps the teacher's files and the network
from it and from its copies. ``isolate`` keeps each copy from it, and so from later students.
"""

import ctypes
import gc
import os
import socket
import sys
import traceback
from pathlib import Path

import numpy as np

from course.worker import Worker, limit_resources, serve

# From Linux's sched.h and mount.h.
NEW_MOUNTS, NEW_IPC, NEW_USER, NEW_PIDS, NEW_NETWORK = (1 << bit for bit in (17, 27, 28, 29, 30))
READ_ONLY, NO_SUID, NO_DEVICES, NO_EXEC, BIND, RECURSIVE = 1, 2, 4, 8, 1 << 12, 1 << 14
# A library loads much of itself on first use. So use each one that the set-up cell imports.
FIRST_USES = {
    "matplotlib.pyplot": "import matplotlib.pyplot as plt; plt.title('$k$')",
    "pandas": "import pandas as pd; pd.crosstab([0, 1], [0, 1]).describe()",
    "sklearn": "import sklearn.cluster, sklearn.impute, sklearn.manifold, sklearn.mixture",
    "kmeans_lib.estimator": "import kmeans_lib; kmeans_lib.KMeans(2).fit([[0, 0], [0, 1], [3, 0]])",
}


def linux(name: str, *arguments: object) -> None:
    """Make a system call that Python 3.11 lacks."""
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), f"{name}{arguments} was refused")


def mount(source: Path | str, target: Path | str, flags: int = BIND | RECURSIVE) -> None:
    """Show a folder at another place or, without ``BIND``, a new file system of that kind."""
    linux("mount", *map(os.fsencode, (source, target, source)), ctypes.c_ulong(flags), None)


def isolate(folder: str) -> None:
    """Return in a process that sees no other, can write only the folder, and cannot undo that."""
    linux("unshare", NEW_MOUNTS | NEW_IPC | NEW_PIDS | NEW_NETWORK)
    # Only a child enters the new set of processes. When it dies, Linux kills all the rest.
    if os.fork():
        os.wait()
        os._exit(0)
    os.setsid()
    home = Path.cwd()
    for installed in Path("/tmp").iterdir():  # Python or the library, if that is where they are
        (home / folder / installed.name).mkdir()
        mount(installed, home / folder / installed.name)
    for place in ("/tmp", "/dev/shm", home):
        mount(home / folder, place)
    os.chdir(home)
    mount("proc", "/proc", READ_ONLY | NO_SUID | NO_DEVICES | NO_EXEC)
    # A new user namespace has no rights over anything made before it.
    linux("unshare", NEW_USER)


def become_student(worker: Worker, channel: int, folder: str, *limits: str) -> None:
    """Answer one student's requests on the channel, which replaces the template's own."""
    os.dup2(channel, 0)
    os.dup2(channel, 1)
    os.close(channel)
    isolate(folder)
    limit_resources(*map(int, limits))
    np.random.seed()  # noqa: NPY002 (or the whole class would draw the same "random" numbers)
    os.write(1, b"!")  # Linux tells the grader which process sent this.
    serve(worker)


def main(setup: str) -> None:
    """Load what the set-up cell needs, and then make a copy whenever the grader asks."""
    worker = Worker()
    worker.cell(setup, True)
    for library, code in FIRST_USES.items():
        if library in sys.modules:
            worker.cell(code, True)
    worker.restart()
    if len(os.listdir("/proc/self/task")) > 1:
        os._exit(1)  # A copy would lack the other threads, and might wait for them for ever.
    gc.freeze()  # A collection would write to every object, and so copy all the shared memory.
    while True:
        with socket.socket(fileno=os.dup(0)) as grader:
            request, channels, *_ = socket.recv_fds(grader, 1024, 1)
        if not request:
            return
        if not os.fork():
            try:
                become_student(worker, channels[0], *request.decode().split())
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        os.close(channels[0])
        os.wait()


if __name__ == "__main__":
    main(sys.argv[1])
