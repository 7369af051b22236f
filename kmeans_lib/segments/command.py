"""Segment a table, or place new rows in saved segments, without opening a notebook."""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

READING = {
    "sheet": "the workbook's sheet, by name",
    "sep": "the character between cells",
    "decimal": "the decimal mark: . or ,",
    "encoding": "the text's encoding, such as cp1251",
    "header": "the row of column names, counting from 0, or none",
}


def parser() -> argparse.ArgumentParser:
    """The two commands and their options."""
    top = argparse.ArgumentParser(prog="python -m kmeans_lib", description=__doc__)
    commands = top.add_subparsers(required=True, metavar="{segment,assign}")
    segment = commands.add_parser("segment", help="write a labelled file, a report and a model")
    assign = commands.add_parser("assign", help="label new rows with a saved model")
    assign.add_argument("model", type=Path, help="the .json file that segment wrote")
    for command, run in ((segment, _segment), (assign, _assign)):
        command.set_defaults(run=run)
        command.add_argument("table", type=Path, help="a CSV, Excel or other table")
        command.add_argument("--out", type=Path, default=Path(), help="the folder to write in")
        command.add_argument("--overwrite", action="store_true", help="replace edited outputs")
        for name, meaning in READING.items():
            command.add_argument(f"--{name}", help=meaning)
    segment.add_argument("--k", type=int, help="the number of segments (default: chosen for you)")
    segment.add_argument("--columns", nargs="+", help="the columns that form the segments")
    segment.add_argument("--ignore", nargs="+", help="columns that only describe them")
    segment.add_argument("--names", nargs="+", default=[], help="your names, from segment 0 up")
    segment.add_argument("--no-rows", action="store_true", help="show no rows in the report")
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    asked = parser().parse_args(arguments)
    options: dict[str, Any] = {n: getattr(asked, n) for n in READING if getattr(asked, n)}
    try:
        if asked.header:
            options["header"] = None if asked.header.lower() == "none" else int(asked.header)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"Note: {message}")
            asked.run(asked, options)
    except (ValueError, OSError, MemoryError) as error:
        message = str(error).replace("overwrite=True", "--overwrite")
        for name in (*READING, "columns"):
            message = message.replace(f" {name}=", f" --{name} ")
        _say(f"Error: {message or 'the table does not fit in memory.'}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _labelled_path(asked: argparse.Namespace) -> Path:
    asked.out.mkdir(parents=True, exist_ok=True)
    suffix = ".xlsx" if asked.table.suffix.lower() in (".xlsx", ".xls", ".ods") else ".csv"
    return asked.out / f"{asked.table.stem}_labelled{suffix}"


def _segment(asked: argparse.Namespace, options: dict[str, Any]) -> None:
    _say(f"Reading and segmenting {asked.table.name} ...")
    # Imported late, so that --help and the line above appear at once.
    from kmeans_lib.segments.clustering import cluster_table

    columns, ignore = (_split(names) for names in (asked.columns, asked.ignore))
    result = cluster_table(asked.table, asked.k, columns=columns, ignore=ignore, **options)
    result = result.rename(dict(enumerate(asked.names)))
    print(result, end="\n\n", flush=True)
    result.save(labelled := _labelled_path(asked), overwrite=asked.overwrite)
    _say(f"Wrote {labelled}")
    report, model = (asked.out / f"{asked.table.stem}.{suffix}" for suffix in ("html", "json"))
    result.report(report, rows=not asked.no_rows, overwrite=asked.overwrite)
    _say(f"Wrote {report}")
    result.save_model(model, overwrite=asked.overwrite)
    _say(f"Wrote {model}")


def _split(names: list[str] | None) -> list[str] | None:
    """Names may be parted by commas too, with no space after: "Income, net" is one name."""
    return names and [name for text in names for name in re.split(r",(?! )", text) if name]


def _assign(asked: argparse.Namespace, options: dict[str, Any]) -> None:
    _say(f"Reading and placing {asked.table.name} ...")
    from kmeans_lib.segments.model import NAME_COLUMN, load_model, with_clusters
    from kmeans_lib.tables.reading import load
    from kmeans_lib.tables.saving import save_table

    model = load_model(asked.model)
    table = load(asked.table, formats=model.formats, **options)
    clusters, notes = model.place(table)
    labelled, moved = with_clusters(table.given, clusters)
    labelled[NAME_COLUMN] = clusters.map(model.names)
    path = _labelled_path(asked)
    notes += save_table(labelled, path, table.source, asked.overwrite)
    for number, name in model.names.items():
        size = (clusters == number).sum()
        share = size / max(clusters.count(), 1)
        print(f"{number}. {name}: {size:,} ({share:.0%}; was {model.shares[number]:.0%})")
    for note in dict.fromkeys(table.notes + notes + moved):
        print(f"- {note}")
    _say(f"Wrote {path}")
