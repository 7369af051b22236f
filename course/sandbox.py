"""Where student code runs: a scratch folder, a bare environment, and bubblewrap if it works."""

import compileall
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib

import kmeans_lib

LIBRARY = Path(kmeans_lib.__file__).parent
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share"),
    *("/usr/local/lib", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
ISOLATED = "Sandbox: bubblewrap. Student code has no network, and cannot see your files."
NOT_ISOLATED = (
    "NO SANDBOX. Student code runs under time and memory limits, in a scratch folder and without "
    "your environment variables, but it can use the network and read or change any file you can."
)
HOW_TO_GET_ONE = """\
Without a sandbox, a student's code could read the solutions and change your files.
To get one, install bubblewrap on Linux (sudo apt install bubblewrap, or sudo dnf install
bubblewrap). On Windows, do that inside WSL 2; on macOS, inside a Linux virtual machine.
To take the risk instead, add SANDBOX=off to make grade, or --sandbox off to python -m course."""


def furnish(scratch: Path) -> None:
    """Put the worker in the scratch folder, so that it needs no sight of this one."""
    # Without a copy of the list of fonts, matplotlib would rebuild it for every student.
    import_module("matplotlib.font_manager")
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):
        shutil.copy(fonts, scratch)
    (scratch / "course").mkdir()
    for name in ("__init__.py", "worker.py", "shell.py", "stand_in.py"):
        shutil.copy(Path(__file__).with_name(name), scratch / "course")


def compile_imports() -> None:
    """Save the bytecode of all that is loaded here, as a sandboxed Python cannot.

    Some installers leave that for the first import. Each student would then pay for it afresh.
    """
    for name in ("course.shell", "matplotlib_inline.backend_inline"):
        import_module(name)
    prefix, sys.pycache_prefix = sys.pycache_prefix, None  # The sandbox cannot see that folder.
    for module in list(sys.modules.values()):
        spec = getattr(module, "__dict__", {}).get("__spec__")
        if getattr(spec, "cached", None) and spec and spec.origin:
            compileall.compile_file(spec.origin, quiet=2)
    sys.pycache_prefix = prefix


def environment(scratch: Path) -> dict[str, str]:
    """All the environment variables that student code gets."""
    homes = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR", "NUMBA_CACHE_DIR")
    threads = ("OMP", "OPENBLAS", "MKL", "NUMBA")
    variables = {
        **dict.fromkeys(homes, str(scratch)),
        **{f"{library}_NUM_THREADS": "1" for library in threads},
        "PATH": os.defpath,
        "PYTHONPATH": str(LIBRARY.parent),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONWARNINGS": "ignore",
        "TQDM_DISABLE": "1",
        # Compiling would cost more than it saves on small data, and would run out a call's time.
        "NUMBA_DISABLE_JIT": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # A leftover `%pip install` must not wait for the network, or fetch anything.
        "PIP_NO_INDEX": "1",
    }
    if sys.platform == "win32":
        variables["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return variables


def bubblewrap(scratch: Path) -> list[str]:
    """The start of a command that can read only Python and kmeans_lib, and write only scratch."""
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
    for place in ("/tmp", "/dev/shm", str(scratch)):
        command += ["--bind", str(scratch), place]
    # Not the whole of a prefix such as /usr, which may also hold the sources and the submissions.
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    python = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in parts]
    # A virtual environment may link to its interpreter by way of some other folder.
    python.append(Path(getattr(sys, "_base_executable", sys.executable)).parent)
    for readable in map(str, (*SYSTEM, *python, LIBRARY)):
        command += ["--ro-bind-try", readable, readable]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(scratch)]


def why_unavailable() -> str:
    """Why bubblewrap cannot be used here, or an empty string if it can."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed."
    with TemporaryDirectory() as scratch:
        command = [*bubblewrap(Path(scratch)), sys.executable, "-c", ""]
        trial = subprocess.run(command, capture_output=True, text=True, env={})
    return f"bubblewrap does not work here: {trial.stderr.strip()}" if trial.returncode else ""
