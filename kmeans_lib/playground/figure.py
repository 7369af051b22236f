"""What every figure shares: its wrapping in a notebook, and the files that go into it."""

import json
import re
from dataclasses import dataclass, field, replace
from html import escape
from importlib.resources import files
from typing import Any, ClassVar, Self

# A notebook that is not trusted drops the styles, and so shows this in place of the figure.
UNTRUSTED = "To see this figure, run this cell (Run ▸ Run All Cells)."


def asset(name: str) -> str:
    """The text of one of this package's scripts, styles or pages."""
    return files("kmeans_lib.playground").joinpath(name).read_text(encoding="utf-8")


def json_script(value: Any) -> str:
    """An element that holds ``value``. Without a "<", no text in it can close the element."""
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json">{text}</script>'


@dataclass(frozen=True, repr=False)
class Figure:
    """Something to end a cell with. A page shows its ``_body``, and a notebook stores its note."""

    _note: ClassVar[str]
    question: str = field(default="", kw_only=True)

    def ask(self, question: str) -> Self:
        """Ask for a prediction, and keep the figure folded until the reader reveals it."""
        return replace(self, question=question)

    def _body(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        body = f'<div class="trusted" hidden="hidden">{self._body()}</div>'
        if self.question:
            body = (
                f'<p class="question">{escape(self.question)}</p>'
                f'<details class="reveal"><summary>Reveal</summary>{body}</details>'
            )
        style = re.sub(r"/\*.*?\*/|\n", "", asset("figure.css"), flags=re.DOTALL)
        return (
            f'<div class="kmeans-figure tex2jax_ignore mathjax_ignore"><style>{style}</style>{body}'
            f'<p class="untrusted">{UNTRUSTED}</p></div>'
        )

    def __repr__(self) -> str:
        return self._note
