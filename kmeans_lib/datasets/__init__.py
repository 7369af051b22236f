"""The real data sets that the book uses. All load offline, and importing needs only NumPy."""

from kmeans_lib.datasets.pictures import digits, photograph, thumbnail
from kmeans_lib.datasets.speeches import state_of_the_union
from kmeans_lib.datasets.tables import (
    customer_arrays,
    household_records,
    households,
    iris,
    iris_arrays,
    loan_arrays,
    orders,
    penguin_arrays,
    penguin_sexes,
    penguins,
)

__all__ = [
    "customer_arrays",
    "digits",
    "household_records",
    "households",
    "iris",
    "iris_arrays",
    "loan_arrays",
    "orders",
    "penguin_arrays",
    "penguin_sexes",
    "penguins",
    "photograph",
    "state_of_the_union",
    "thumbnail",
]
