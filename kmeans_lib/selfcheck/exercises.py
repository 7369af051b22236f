"""Check the answer to one of a chapter's exercises."""

import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import wraps
from importlib import import_module
from inspect import isfunction
from typing import Any

import numpy as np

from kmeans_lib.selfcheck.hints import Mistake, numbers, require


def near(
    answer: Any,
    right: Any,
    hint: str,
    mistakes: Mapping[str, Any] | None = None,
    within: float = 0.01,
) -> None:
    """Like ``hints.expect``, for numbers that were worked out by hand and may be rounded."""
    in_words = isinstance(answer, str) and answer[:1].isalpha()
    require(not in_words, "Answer in figures, not in words.")
    given = numbers(answer)
    one_number = "Give one number, with no commas, and a point for any decimals."
    require(np.ndim(right) or not given.ndim, one_number)

    def matches(known: Any) -> bool:
        return given.shape == np.shape(known) and np.allclose(given, known, rtol=1e-9, atol=within)

    if not matches(right):
        likely = (why for why, wrong in (mistakes or {}).items() if matches(wrong))
        raise Mistake(next(likely, hint))


def is_blank(answer: Any) -> bool:
    """Whether the answer is, or holds, the starter's ``...``."""
    return answer is ... or isinstance(answer, list | tuple) and any(map(is_blank, answer))


def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    """The reader's function, given copies of its arguments and made to return something."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        answer = function(*deepcopy(arguments), **deepcopy(options))
        if is_blank(answer):
            raise NotImplementedError
        require(answer is not None, f"`{function.__name__}` returned None. Is a `return` missing?")
        return answer

    return call


def verdict(exercise: str, answers: tuple[Any, ...]) -> str:
    """What to tell the reader. An error in their own code is raised, to show its line."""
    chapter, _, number = exercise.partition(".")
    checks = import_module(f"kmeans_lib.selfcheck.chapter{chapter:0>2}")
    judge = getattr(checks, f"exercise_{number}")
    waiting = f"Exercise {exercise} is waiting for your answer."
    if is_blank(answers):
        return waiting if all(map(is_blank, answers)) else "Not yet. Give every answer first."
    try:
        judge(*(guarded(answer) if isfunction(answer) else answer for answer in answers))
    except NotImplementedError:
        return waiting
    except Mistake as mistake:
        return waiting if mistake.cause == "not attempted" else f"Not yet. {mistake}"
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        frames = traceback.walk_tb(error.__traceback__)
        if any(frame.f_globals.get("__name__") == "__main__" for frame, _ in frames):
            raise
        return f"Not yet. That is not the kind of answer that the exercise asks for ({error})."
    return f"Exercise {exercise} is right."


def check(exercise: str, *answers: Any) -> None:
    """Print whether the answers to an exercise are right and, if not, a hint.

    >>> check("2.2", 2, 8)
    Exercise 2.2 is right.
    """
    print(verdict(exercise, answers))
