"""Turn what people pass in into arrays that the algorithm can trust, or say what is wrong."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

# Beyond this, sums of squared differences overflow float64.
LARGEST_VALUE = 1e140

Seed = int | np.random.Generator | np.random.RandomState | None


class SettingError(ValueError):
    """A setting's value is not one of those allowed."""

    def __init__(self, name: str, allowed: str, value: Any) -> None:
        super().__init__(name, allowed, value)
        self.name, self.complaint = name, f"must be {allowed}, not {value!r}."

    def __str__(self) -> str:
        return f"{self.name} {self.complaint}"


def is_sparse(X: Any) -> bool:
    """Whether ``X`` is one of SciPy's sparse arrays or matrices."""
    return hasattr(X, "tocsr")


def is_dask(X: Any) -> bool:
    """Whether ``X`` is a Dask collection."""
    return hasattr(X, "__dask_graph__")


def as_points(X: Any, name: str = "X", *, scan: bool = True, sparse: bool = False) -> np.ndarray:
    """Return ``X`` as a row-major float32 or float64 array (n, d), copying only if it must.

    Integers become floats, so that differences cannot wrap around. With ``scan=False``
    the caller takes on :func:`check_values`. With ``sparse=True``, sparse input stays so.
    """
    if is_sparse(X) and not sparse:
        raise TypeError(
            f"{name} is sparse, but dense data is required here. Pass {name}.toarray(), "
            "or first reduce its width with sklearn.decomposition.TruncatedSVD."
        )
    points = _as_sparse_rows(X, name) if is_sparse(X) else _as_floats(X, name)
    if points.ndim != 2:
        # Here and below, people's tests look for the phrase that scikit-learn uses.
        found = ("Expected 2D array, got scalar array", "Expected 2D array, got 1D array")
        raise ValueError(
            f"{found[points.ndim] if points.ndim < 2 else f'Found array with dim {points.ndim}'}: "
            f"{name} must have one row per point and one column per feature, but its shape is "
            f"{points.shape}. Reshape your data: .reshape(-1, 1) if it is one feature, "
            ".reshape(1, -1) if it is one point, .reshape(-1, 3) if it is a colour image."
        )
    if points.shape[0] == 0:
        raise ValueError(
            f"Found array with 0 sample(s): {name} has no rows. "
            "Check the step that loaded or filtered it."
        )
    if points.shape[1] == 0:
        raise ValueError(
            f"Found array with 0 feature(s) (shape={points.shape}) while a minimum of 1 is "
            f"required. Give {name} at least one numeric column."
        )
    if scan:
        check_values(points, name)
    return points


def _as_sparse_rows(X: Any, name: str) -> Any:
    from scipy.sparse import csr_array

    rows = csr_array(X)
    rows = csr_array((_as_floats(rows.data, name), rows.indices, rows.indptr), rows.shape)
    # Adding zeros merges repeated entries sooner than sorting does, into a copy that is ours.
    return rows if rows.has_canonical_format else rows + csr_array(rows.shape, dtype=rows.dtype)


def _as_floats(X: Any, name: str) -> np.ndarray:
    if np.ma.is_masked(X):
        X = X.astype(float).filled(np.nan)
    try:
        array = np.asarray(X)
    except ValueError as error:
        raise ValueError(
            f"The rows of {name} differ in length (an inhomogeneous shape). "
            "Give each every feature."
        ) from error
    if array.dtype == object and hasattr(X, "iloc"):
        array = X.to_numpy(dtype=object, na_value=np.nan)
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. Split {name} into .real and .imag columns.")
    if array.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations. Convert them to numbers, such as days.")
    dtype = np.float32 if array.dtype == np.float32 else np.float64
    try:
        return np.asarray(array, dtype=dtype, order="C")
    except (ValueError, TypeError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        if hasattr(X, "select_dtypes"):
            name += f", in {list(X.select_dtypes(exclude=['number', 'bool']))},"
        raise kind(
            f"{name} holds text or other values that are not numbers ({error}). "
            "Drop those columns, or encode them as numbers."
        ) from error


def check_values(points: Any, name: str = "X", first_row: int = 0) -> None:
    """Refuse points (n, d) that hold NaN, infinity or numbers too large to square."""
    values = points.data if is_sparse(points) else points
    if all(abs(float(end(initial=0))) <= LARGEST_VALUE for end in (values.min, values.max)):
        return
    place = tuple(np.argwhere(~(np.abs(values) <= np.float64(LARGEST_VALUE)))[0])
    row, column = (axis[place] for axis in points.tocoo().coords) if is_sparse(points) else place
    where = f"first at row {first_row + row}, column {column}, counting from 0"
    if np.isnan(values[place]):
        raise ValueError(f"Input {name} contains NaN ({where}). Drop or fill in the gaps.")
    if np.isinf(values[place]):
        raise ValueError(f"Input {name} contains infinity ({where}). Drop or replace it.")
    raise ValueError(
        f"Input {name} contains {values[place]:g} ({where}), too large to square. Rescale it."
    )


def check_count(value: Any, name: str) -> int:
    """Return ``value`` if it is a whole number of at least 1."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise SettingError(name, "a whole number of at least 1", value)
    return int(value)


def check_choice(value: Any, name: str, *choices: Any) -> Any:
    """Return ``value`` if it is one of the ``choices``."""
    if not (np.isscalar(value) and value in choices):
        raise SettingError(name, " or ".join(map(repr, choices)), value)
    return value


def check_k(k: Any, n: int, name: str = "k") -> int:
    """Return ``k`` if ``n`` points can be split into that many clusters."""
    if check_count(k, name) > n:
        raise ValueError(
            f"That is more clusters than there are points: n_samples={n} should be >= {name}={k}. "
            f"Lower {name} to {n} or less, or add data."
        )
    return int(k)


def as_centres(centres: Any, d: int, name: str = "centres") -> np.ndarray:
    """Return a float64 copy (k, d) of ``centres``, if they have the data's ``d`` features."""
    checked = as_points(centres.toarray() if is_sparse(centres) else centres, name)
    if checked.shape[1] != d:
        raise ValueError(
            f"The shape of the initial centers {checked.shape} does not match the number of "
            f"features of the data: {name} has {checked.shape[1]} columns, and needs {d}."
        )
    return checked.astype(np.float64)


def as_weights(sample_weight: ArrayLike | None, n: int) -> np.ndarray | None:
    """Return one float64 weight (n,) for each point, or None if every weight is 1."""
    if sample_weight is None:
        return None
    weights = np.array(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(n, weights)
    if weights.shape != (n,):
        raise ValueError(
            f"Sample weights must be 1D array or scalar, with one weight a row: "
            f"sample_weight.shape == {weights.shape}, expected {(n,)}!"
        )
    if not np.isfinite(weights).all() or weights.min() < 0:
        fault = "infinity" if np.isinf(weights).any() else "a negative weight"
        raise ValueError(
            f"Input sample_weight contains {'NaN' if np.isnan(weights).any() else fault}. "
            "Use 0 to leave a point out."
        )
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number: all are zero.")
    return None if (weights == 1).all() else weights


def check_seed(random_state: Any) -> None:
    """Refuse what can seed no generator."""
    kinds = np.random.Generator, np.random.RandomState, np.random.SeedSequence, type(None)
    if not isinstance(random_state, kinds):
        seeds = np.asarray(random_state)
        if not (isinstance(random_state, int) or seeds.dtype.kind in "iu") or np.any(seeds < 0):
            raise SettingError("random_state", "a whole number from 0 up, or None", random_state)


def as_generator(random_state: Seed) -> np.random.Generator:
    """Return a random generator from a seed, a generator or a ``RandomState``."""
    check_seed(random_state)
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    return np.random.default_rng(random_state)
