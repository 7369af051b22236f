"""Reading and saving tables, against pandas: ``python -m benchmarks.tables``."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import header, race, row
from kmeans_lib.tables.reading import load, read_table
from kmeans_lib.tables.saving import save_table

EUROPEAN: dict[str, Any] = {"sep": ";", "decimal": ","}
# Linux counts a process's peak memory, in kB, afresh once it has been asked to.
PEAK = """
import pandas, pathlib
from kmeans_lib.tables.reading import read_table
own = pathlib.Path("/proc/self")
def peak(): return int((own / "status").read_text().split("VmHWM:")[1].split()[0])
(own / "clear_refs").write_text("5")
before = peak()
{call}
print(peak() - before)
"""


def make_table(rows: int) -> pd.DataFrame:
    """Ten columns: a row number, a word, and eight amounts."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0, 100_000, (rows, 8)).round(4), columns=list("abcdefgh"))
    table.insert(0, "town", rng.choice(["Rye", "Ely", "Looe"], rows))
    table.insert(0, "id", np.arange(rows))
    return table


def write_csv(path: Path, rows: int, **style: Any) -> Path:
    """Write the table, repeating itself after 50,000 rows so that this is quick."""
    names, body = make_table(min(rows, 50_000)).to_csv(index=False, **style).split("\n", 1)
    path.write_text(f"{names}\n{body * max(rows // 50_000, 1)}")
    return path


def with_thousands(amount: float) -> str:
    """The amount as in 1.234,56."""
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


def megabytes(call: str) -> str:
    """How far the call raises the peak memory of a fresh process. Measured only on Linux."""
    if sys.platform != "linux":
        return "-"
    kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK.format(call=call)]))
    return f"{kilobytes / 1e3:.0f}"


def compare(name: str, ours: Callable, peer: str, theirs: Callable, *memory: str) -> tuple:
    """Print a row, and return what the two jobs returned."""
    mine, other = race({"ours": ours, "peer": theirs}).values()
    seconds = (f"{timed.seconds:.3f}" for timed in (mine, other))
    row(name, peer, *seconds, other.seconds / mine.seconds, *(memory or "--"))
    return mine.result, other.result


def race_reading(name: str, path: Path, reader: Callable = pd.read_csv, **told: str) -> None:
    """Time read_table against a pandas reader that is told the format, and compare the tables."""
    calls = f"read_table({str(path)!r})", f"pandas.{reader.__name__}({str(path)!r}, **{told})"
    peer = f"`{reader.__name__}`, {told.get('engine', 'default')}"
    jobs = partial(read_table, path), partial(reader, path, **told)
    pd.testing.assert_frame_equal(*compare(name, jobs[0], peer, jobs[1], *map(megabytes, calls)))


def race_saving(name: str, source: Path, target: Path, writer: str) -> None:
    """Time save_table against a pandas writer, on a table that has gained a column."""
    table = load(source)
    labelled = table.given.assign(cluster=0)
    ours = partial(save_table, labelled, target, table.source, overwrite=True)
    compare(name, ours, f"`{writer}`", partial(getattr(labelled, writer), target, index=False))


def main() -> None:
    """Print a Markdown table. A speed-up above 1 means that kmeans_lib is faster."""
    header("Job", "Peer", "Ours (s)", "Peer (s)", "Speed-up", "Ours (MB)", "Peer (MB)")
    with tempfile.TemporaryDirectory() as folder:
        path, book, million = Path(folder, "in.csv"), Path(folder, "in.xlsx"), 1_000_000
        race_reading("Read 1,000,000 x 10 (100 MB)", write_csv(path, million))
        race_reading("The same", path, engine="pyarrow")
        race_reading("Decimal commas", write_csv(path, million, **EUROPEAN), **EUROPEAN)
        write_csv(path, million, sep=";", float_format=with_thousands)
        race_reading("Thousands marks, as in 1.234,56", path, thousands=".", **EUROPEAN)
        race_reading("Every cell quoted", write_csv(path, million, quoting=1))
        for rows in (100_000, 10_000, 150):
            race_reading(f"Read {rows:,} x 10", write_csv(path, rows))
        wide = np.random.default_rng(0).normal(size=(60, 2_000)).round(4)
        pd.DataFrame(wide).add_prefix("gene ").to_csv(path, index=False)
        race_reading("Read 60 x 2,000", path)
        make_table(10_000).to_excel(book, index=False)
        for engine in ("openpyxl", "calamine"):
            race_reading("Read xlsx, 10,000 x 10", book, pd.read_excel, engine=engine)
        race_saving("Save 200,000 x 11", write_csv(path, 200_000), Path(folder, "o.csv"), "to_csv")
        race_saving("Save xlsx, 10,000 x 11", book, Path(folder, "o.xlsx"), "to_excel")


if __name__ == "__main__":
    main()
