"""Run the benchmarks and print Markdown tables: ``python -m benchmarks [NAME ...]``."""

import argparse
import subprocess
import sys
import time

NAMES = [
    "lloyd", "search", "small", "embeddings", "specialists", "first_fit", "methods", "memory",
    "growth", "scale", "chart", "choosing", "tables", "segments", "page", "photograph", "grading",
]  # fmt: skip
RUN = """
import warnings
from sklearn.exceptions import ConvergenceWarning
warnings.simplefilter("ignore", ConvergenceWarning)
from benchmarks.{} import main
main()
"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; the default is all")
    names, failed = parser.parse_args().names or NAMES, []
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no {', '.join(unknown)}: choose from {', '.join(NAMES)}")
    print("A column marked × is the peer's time over ours: above 1, we are faster.")
    for name in names:
        print(f"\n## {name}\n", flush=True)
        start = time.perf_counter()
        # A process for each, so that none inherits another's threads, memory or compiled code.
        if subprocess.run([sys.executable, "-c", RUN.format(name)]).returncode:
            failed.append(name)
        print(f"\nThis part took {time.perf_counter() - start:.0f} s.", flush=True)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
