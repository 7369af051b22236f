"""From a table to segments that can be shown to someone.

``clustering`` gives columns their ``roles``, ``prepare`` makes ``features``, and ``choose`` fits
them. The ``result`` adds ``describe``, ``rules``, a ``report`` and a ``model`` to keep.
"""

from typing import TYPE_CHECKING

from kmeans_lib.lazy import lazy_names

if TYPE_CHECKING:
    from kmeans_lib.segments.clustering import cluster_table as cluster_table
    from kmeans_lib.segments.model import load_model as load_model
    from kmeans_lib.segments.result import ClusteredTable as ClusteredTable

_HOMES = {
    "ClusteredTable": ".result",
    "Rules": ".rules",
    "SegmentModel": ".model",
    "cluster_table": ".clustering",
    "load_model": ".model",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
