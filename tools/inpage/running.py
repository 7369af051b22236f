"""Run a live cell. The same code always gives the same output, whatever was run before."""

import ast
import io
import linecache
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import deepcopy
from typing import Any

from tools.inpage.needs import Statement, needed

#: Takes each output's kind ("text", "html" or "error") and its content.
Show = Callable[[str, str], None]
MAX_CHARACTERS = 20_000
NUMPY_ONLY = "This page has NumPy and kmeans_lib only: download the notebook to use {}."


class Printer(io.TextIOBase):
    """Passes printed text on, line by line, up to a limit that keeps the page quick."""

    def __init__(self, show: Show) -> None:
        self.show, self.line, self.room = show, "", MAX_CHARACTERS

    def write(self, text: str) -> int:
        if self.room >= 0:
            self.line += text[: self.room]
            self.room -= len(text)
            if self.room < 0:
                self.line += f"\n[Cut short after {MAX_CHARACTERS:,} characters.]\n"
            if "\n" in self.line:
                self.flush()
        return len(text)

    def flush(self) -> None:
        if self.line:
            self.show("text", self.line)
        self.line = ""

    def display(self, *values: Any) -> None:
        """Show values as Jupyter would: a drawing as a picture, and anything else as text."""
        for value in values:
            if hasattr(type(value), "_repr_html_"):
                self.flush()
                self.show("html", value._repr_html_())
            else:
                self.write(f"{value!r}\n")


def no_input(prompt: str = "") -> str:
    """Stands in for ``input``, since a worker cannot wait for the reader."""
    raise RuntimeError("A cell in the page cannot ask for input. Write the value in the code.")


def file_name(cell: int) -> str:
    """What tracebacks call the cell."""
    return f"cell-{cell}"


def explain(error: BaseException, cell: int) -> str:
    """The error in a few lines, after the last line that led to it here and in an earlier cell."""
    if hasattr(error, "_render_traceback_"):  # A self-check's hint, as Jupyter shows it.
        return "\n".join(error._render_traceback_())
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames]
    # Python offers "Did you mean" from 3.12, and only to an error that has its traceback.
    report = traceback.TracebackException.from_exception(error)
    message = "".join(report.format_exception_only()).strip()
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ModuleNotFoundError) and "." not in (error.name or "."):
        message += "\n" + NUMPY_ONLY.format(error.name)
    last_lines: dict[str, str] = {}
    for file, line in places:
        if file.startswith("cell-") and line:
            where = "" if file == file_name(cell) else " of an earlier cell"
            last_lines.pop(where, None)
            last_lines[where] = f"Line {line}{where}: {linecache.getline(file, line).strip()}"
    return "\n".join([*last_lines.values(), message])


def copied(names: dict[str, Any]) -> dict[str, Any]:
    """A copy of the values that a cell can change in place. Modules and the like are shared."""
    copy, memo = dict(names), dict[int, Any]()
    for name in names.keys() - {"__builtins__"}:
        with suppress(Exception):
            copy[name] = deepcopy(names[name], memo)
    return copy


def readable(sources: list[str]) -> tuple[dict[int, str], SyntaxError | None]:
    """The cells by number, less any earlier one that is half written; and the last such fault."""
    cells, fault = {}, None
    for cell, source in enumerate(sources):
        name = file_name(cell)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        try:
            compile(source, name, "exec")
            cells[cell] = source
        except SyntaxError as error:
            if cell == len(sources) - 1:
                raise
            fault = error
    return cells, fault


class Runner:
    """Runs cells, and remembers what the earlier cells made for the last one."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        self.prepared_for: list[tuple[int, int, str]] | None = None
        self.prepared: dict[str, Any] = {}
        self.failures: dict[str, BaseException] = {}

    def run(self, sources: list[str], show: Show) -> None:
        """Run the last of the sources, after the parts of the others that it needs."""
        cell = len(sources) - 1
        printer, skipped = Printer(show), None
        try:
            cells, skipped = readable(sources)
            self.prepare(needed(cells))
            self.names |= copied(self.prepared) | {"display": printer.display, "input": no_input}
            with redirect_stdout(printer), redirect_stderr(printer), warnings.catch_warnings():
                warnings.showwarning = lambda message, *_: print(f"Warning: {message}")  # type: ignore[assignment]
                self.execute(sources[cell], cell, printer)
            printer.flush()
        except BaseException as error:
            printer.flush()
            show("error", explain(self.root_cause(error), cell))
        if skipped:
            show("error", f"A cell above was left out.\n{explain(skipped, cell)}")

    def prepare(self, statements: list[Statement]) -> None:
        """Run the statements in silence. One that fails matters only if its names are used."""
        key = [(s.cell, s.node.lineno, ast.dump(s.node)) for s in statements]
        self.names.clear()
        if key == self.prepared_for:
            return
        self.prepared_for, self.failures = None, {}
        silent = Printer(lambda kind, content: None)
        self.names |= {"__name__": "__main__", "display": silent.display}
        for statement in statements:
            code = compile(ast.Module([statement.node], []), file_name(statement.cell), "exec")
            try:
                with redirect_stdout(silent), redirect_stderr(silent):
                    exec(code, self.names)
            except Exception as error:
                self.failures |= dict.fromkeys(statement.alters, self.root_cause(error))
                for name in statement.alters:
                    self.names.pop(name, None)
        self.prepared_for, self.prepared = key, dict(self.names)

    def execute(self, source: str, cell: int, printer: Printer) -> None:
        """Run the cell, and show the value of its last line."""
        body = ast.parse(source).body
        last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
        before = ast.Module(body[:-1] if last else body, [])
        exec(compile(before, file_name(cell), "exec"), self.names)
        if last:
            value = eval(compile(ast.Expression(last), file_name(cell), "eval"), self.names)
            if value is not None and not source.rstrip().endswith(";"):
                printer.display(value)

    def root_cause(self, error: BaseException) -> BaseException:
        """For a missing name, whatever stopped an earlier cell from making it."""
        if isinstance(error, NameError):
            return self.failures.get(error.name or "", error)
        return error
