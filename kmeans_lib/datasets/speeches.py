"""Passages of text, with a vector for each."""

from typing import NamedTuple

import numpy as np

from kmeans_lib.datasets.tables import DATA


class Passages(NamedTuple):
    """Passages in order of year. Every vector has length 1."""

    texts: list[str]  #: 3,000 paragraphs of 30 to 90 words.
    years: np.ndarray  #: The year of each (3000,).
    presidents: np.ndarray  #: Whose address each comes from (3000,).
    vectors: np.ndarray  #: The embedding of each (3000, 384).
    questions: dict[str, np.ndarray]  #: Eight questions of ours, each with its embedding (384,).


def state_of_the_union() -> Passages:
    """Paragraphs from US presidents' yearly messages: 150 at random from each decade, 1820-2019.

    The texts are in the public domain, and were transcribed by Peters and Woolley's *American
    Presidency Project*. The vectors come from the model all-MiniLM-L6-v2 (Apache 2.0), and were
    rounded to one byte a feature for storage.

    >>> passages = state_of_the_union()
    >>> len(passages.texts), passages.vectors.shape
    (3000, (3000, 384))
    """
    with (DATA / "state_of_the_union.npz").open("rb") as file, np.load(file) as stored:
        asked = zip(stored["questions"].tolist(), _unit(stored["question_vectors"]), strict=True)
        return Passages(
            texts=stored["texts"].item().decode().split("\n"),
            years=stored["years"].astype(int),
            presidents=stored["presidents"],
            vectors=_unit(stored["vectors"]),
            questions=dict(asked),
        )


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
