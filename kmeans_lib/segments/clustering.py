"""One call from a table to its segments: give roles, prepare, choose, fit and describe."""

from collections.abc import Hashable, Iterable
from typing import Any

from kmeans_lib.checks import Seed, as_generator, check_count
from kmeans_lib.segments.choose import Standing
from kmeans_lib.segments.prepare import Prepared
from kmeans_lib.segments.result import ClusteredTable
from kmeans_lib.segments.roles import assign_roles
from kmeans_lib.tables.reading import TableLike, load


def cluster_table(
    table: TableLike,
    k: int | None = None,
    *,
    columns: Iterable[Hashable] | None = None,
    ignore: Iterable[Hashable] | None = None,
    standardise: bool = True,
    k_max: int = 20,
    random_state: Seed = None,
    **options: Any,
) -> ClusteredTable:
    """Divide the rows of a table into named segments, and say how far to believe them.

    Parameters
    ----------
    table : DataFrame, str or path
        A row for each thing to segment: a frame, or any file that ``read_table`` reads.
    k : int, optional
        The number of segments. By default it is chosen, and is at least 2.
    columns : list, optional
        The columns that drive the segments. By default the measurements do, and categories,
        flags and outcomes only describe them, unless the table has little else.
    ignore : list, optional
        Columns that are described, but drive nothing.
    standardise : bool
        Tame long tails, cap outliers, and give each column, or set of near-copies, an equal
        say. ``False`` leaves the values as they are.
    k_max : int
        The largest k to consider.
    random_state : int, optional
        Another seed. Every call without one gives the same answer.
    **options
        Those of :func:`~kmeans_lib.read_table`, such as ``decimal`` or ``sheet``.

    Returns
    -------
    ClusteredTable

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"id": [1, 2, 3, 4, 5], "price": ["$1", "$2", "$3", "", "$90"]})
    >>> result = cluster_table(table, k=2)
    >>> result.labelled["cluster"].tolist()
    [0, 0, 0, <NA>, 1]
    >>> result.names, result.skipped
    ({0: 'Low price', 1: 'High price'}, {'id': 'identifiers'})
    """
    k, k_max = None if k is None else check_count(k, "k"), check_count(k_max, "k_max")
    rng = as_generator(0 if random_state is None else random_state)
    loaded = load(table, **options)
    rows = Prepared(loaded, assign_roles(loaded, columns, ignore), standardise)
    return ClusteredTable(rows, Standing(rows, k, k_max, rng))
