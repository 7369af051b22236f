"""Small tables with a known answer."""

import numpy as np
import pandas as pd

from kmeans_lib.segments.roles import assign_roles
from kmeans_lib.tables.reading import load

N = 60
TRUTH = [0] * 30 + [1] * 20 + [2] * 10


def blobs(times=1, seed=1):
    """Three far-apart groups of 30, 20 and 10 rows, each ``times`` over, in unlike units."""
    centres = np.array([[0, 0], [10, 5000], [20, 0]])[TRUTH * times]
    noise = np.random.default_rng(seed).normal(0, [1, 200], centres.shape)
    return pd.DataFrame(centres + noise, columns=["x", "y"])


def roles_of(table, columns=None, ignore=None):
    return assign_roles(load(table), columns, ignore)


def drivers(table, **options):
    return [name for name, role in roles_of(table, **options).items() if role.role == "drives"]
