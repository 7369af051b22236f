"""Checks for the exercises of chapter 1."""

import re
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from kmeans_lib.selfcheck.exercises import near
from kmeans_lib.selfcheck.hints import Mistake, expect, numbers, require


def exercise_1(supervised: str | Iterable[str]) -> None:
    """Which of the four tasks come with answers."""
    written = "".join(supervised).lower().replace("and", "")
    letters = set(re.findall("[a-z]", written))
    require(letters and letters <= set("abcd"), "Give the tasks' letters alone, such as: b c")
    require(letters != set("bc"), "Those are the tasks with no answers. Give the other two.")
    require("a" in letters, "Look again at (a). What have the users' marks given you?")
    require("b" not in letters, "In (b) nobody has listed the themes, so there are no answers.")
    require("c" not in letters, "In (c) the sizes do not exist yet, so no customer has one.")
    require("d" in letters, "Look again at (d). An answer can be a number, such as a past rent.")


def exercise_2(first: int, second: int, third: int) -> None:
    """The nearest centres to three readers, one of whom is on a border."""
    counted = "Labels count from 0, so the cooks are 1."
    near(first, 1, "Find the squared distance from (5, 8) to each centre.", {counted: 2})
    require(second in (1, 2), "From (9, 9), two of the centres are equally near. Give either.")
    near(third, 2, "However far off a reader is, one centre is the nearest. Which?")


def exercise_3(two_and_two: float, three_and_one: float) -> None:
    """Two ways to split 1, 3, 8 and 12."""
    plain = "You added up plain distances. Square each one first."
    averaged = "The inertia is a sum, so do not divide by the number of points."
    hint = "The centres are 2 and 10. Add up the four squared distances."
    near(two_and_two, 10, hint, {plain: 6, averaged: 2.5})
    hint = "The first is right. Now the centres are 4 and 12."
    near(three_and_one, 26, hint, {plain: 8, averaged: 6.5})


def exercise_4(lowest_inertia: Callable[..., Any]) -> None:
    """The best split in two, by trying them all."""
    empty = "Two labellings leave a cluster empty, with no mean. Skip them."
    try:
        with warnings.catch_warnings(action="ignore"):  # The mean of an empty array warns.
            found = numbers(lowest_inertia(np.array([20.0, 1, 12, 3, 13, 8])))
            other = lowest_inertia(np.array([0.0, 1, 2, 3, 30]))
    except ZeroDivisionError:  # That of an empty list raises.
        raise Mistake(empty) from None
    require(found.ndim == 0, "Return one number: the lowest of the inertias.")
    require(np.isfinite(found), empty)
    expect(
        found,
        64,
        "For each split, add up the squared distances to each cluster's own mean. Keep the lowest.",
        {
            "That is the inertia of one cluster that holds every point. Keep the lowest.": 245.5,
            "You added up plain distances. Square each one first.": 15.5,
            "A variance is an average. The inertia is a sum.": 19.6875,
            "No values were picked out. `labels == 0` needs `labels` to be an array.": 0,
        },
    )
    expect(other, 5, "It works for the six points, but not for others. Use the argument `values`.")


def exercise_5(survivor: str) -> None:
    """The cluster that is left when only sport counts."""
    name = str(survivor).lower()
    mixed = "Set `stretch` to 60. Cooks and browsers read about as much sport, so they get mixed."
    require("cook" not in name and "browser" not in name, mixed)
    require("sport" in name or "fan" in name, 'Answer "browsers", "cooks" or "sport fans".')
