"""Pictures from scikit-learn. The small ones are copied here, so that NumPy alone loads them."""

import numpy as np

from kmeans_lib.datasets.tables import DATA


def _copy_of(name: str) -> np.ndarray:
    with (DATA / "pictures.npz").open("rb") as file:
        return np.load(file)[name]


def photograph() -> np.ndarray:
    """A pavilion above a lake: scikit-learn's ``china.jpg`` (danielbuechele, Flickr; CC BY 2.0).

    The axes are rows, columns, and red, green and blue from 0 to 255, as ``uint8``.

    >>> photograph().shape
    (427, 640, 3)
    """
    from sklearn.datasets import load_sample_image

    return load_sample_image("china.jpg").copy()  # scikit-learn's array is read-only


def thumbnail() -> np.ndarray:
    """The :func:`photograph` at a quarter of its width (danielbuechele, Flickr; CC BY 2.0).

    >>> thumbnail().shape
    (106, 160, 3)
    """
    return _copy_of("thumbnail")


def digits() -> tuple[np.ndarray, np.ndarray]:
    """1,797 handwritten digits (Alpaydin and Kaynak, 1998; UCI Machine Learning Repository).

    Each row of ``X`` is an image of 8 by 8 pixels, from 0 (paper) to 16 (full ink), and
    ``digit`` says what each shows.

    >>> X, digit = digits()
    >>> X.shape, digit[:3].tolist()
    ((1797, 64), [0, 1, 2])
    """
    return _copy_of("ink").astype(float), _copy_of("digit").astype(int)
