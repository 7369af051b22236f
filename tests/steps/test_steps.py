"""Every step gives the taught core's answer, whatever it was asked before."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from kmeans_lib import core
from kmeans_lib.compiled.bounds import BoundStep
from kmeans_lib.compiled.margins import MarginStep
from kmeans_lib.compiled.sparse import CompiledSparseStep
from kmeans_lib.steps import NumpyStep
from kmeans_lib.steps.plain import SparseStep
from tests.problems import problems

DTYPES = st.sampled_from(["float32", "float64"])
DENSE = [NumpyStep, MarginStep, BoundStep]
SPARSE = [SparseStep, CompiledSparseStep]


def build(kind, X, weights=None):
    return kind(sparse.csr_array(X) if kind in SPARSE else X, weights)


@pytest.mark.parametrize("kind", DENSE + SPARSE)
@settings(max_examples=40)
@given(problems(kinds=("noise", "blobs")), st.booleans())
def test_a_step_is_the_taught_core(kind, problem, weighted):
    X, start = problem
    weights = np.random.default_rng(0).uniform(0.1, 3, len(X)) if weighted else None
    found = build(kind, X, weights)(start)
    expected = core.Assignment(X, start, core.assign(X, start), weights)
    assert np.array_equal(found.labels, expected.labels)
    for name in "sums", "counts", "means", "errors", "inertia":
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-9)


@pytest.mark.parametrize("kind", DENSE)
@settings(max_examples=200)
@given(problems(), DTYPES)
def test_labels_are_exact_at_every_iteration(kind, problem, dtype):
    X, start = problem[0].astype(dtype), problem[1]
    plain = NumpyStep(X)
    for state in core.lloyd(kind(X), start, max_iter=25):
        assert np.array_equal(
            state.assignment.labels, cdist(X, state.centres, "sqeuclidean").argmin(1)
        )
        np.testing.assert_allclose(
            state.assignment.means, plain(state.centres).means, rtol=0, atol=1e-15 * abs(X).max()
        )


@pytest.mark.parametrize("kind", DENSE + SPARSE)
@settings(max_examples=30)
@given(problems(kinds=("noise", "blobs")), st.integers(0, 99))
def test_there_is_no_order_of_calls(kind, problem, seed):
    (X, centres), rng = problem, np.random.default_rng(seed)
    step, answers = build(kind, X), []
    for _ in range(8):
        centres[rng.integers(len(centres))] += rng.normal(size=X.shape[1]) * rng.choice([0.1, 30])
        some = centres if rng.random() < 0.7 else centres[: rng.integers(len(centres)) + 1]
        answers.append((step(some), some.copy()))
    for place in rng.permutation(8):
        found, given_centres = answers[place]
        expected = core.Assignment(X, given_centres, core.assign(X, given_centres))
        assert np.array_equal(found.labels, expected.labels)
        np.testing.assert_allclose(found.means, expected.means, atol=1e-9)
        assert found.inertia == pytest.approx(expected.inertia)


@given(problems(), DTYPES, st.sampled_from([NumpyStep, MarginStep, SparseStep]))
def test_distances_are_accurate(problem, dtype, kind):
    X, centres = problem[0].astype(dtype), problem[1]
    tolerance = 1e-6 if dtype == "float32" else 1e-9
    np.testing.assert_allclose(build(kind, X).distances(centres), cdist(X, centres), tolerance)
