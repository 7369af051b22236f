"""From the table of criteria to a recommended k and a verdict in words."""

import pandas as pd

# All were chosen on the sets and families that docs/choosing-k.md names.
SHARP, CLEAR = 2.5, 2.0  # Bends. A smooth curve gives a little over 1, and noise seldom 2.5.
QUIET = 0.8  # Borders must be less crowded than this.
AHEAD, FAR = 2.5, 4.0  # Leads over the references, in standard errors.
STABLE = 0.8
CLIMB = 0.1  # Past the true k the gap levels off or falls. A larger climb says otherwise.
EDGE = 0.75  # A gap that peaks beyond this share of the range is at its edge.
FEW_POINTS = 40
# A cluster is suspected of being outliers below this many points and this share of the mean size.
TINY, TINY_SHARE = 5, 0.1


def shortlist(table: pd.DataFrame) -> pd.DataFrame:
    """The rows whose borders are quiet, and whose gap or crowding beats noise."""
    beats_noise = (table.gap > AHEAD * table.gap_error) | (table.quietness > FAR)
    return table[(table.crowding < QUIET) & beats_noise]


def recommend(table: pd.DataFrame) -> int:
    """The largest shortlisted k with a sharp bend, or else the sharpest, or else 1."""
    rows = shortlist(table)
    sharp = rows.index[rows.bend >= SHARP]
    if len(sharp):
        return int(sharp[-1])
    # Every k is another chance of a fluke, so without a sharp bend the bar is higher.
    clear_gap = (rows.bend >= CLEAR) & (rows.gap > FAR * rows.gap_error)
    if (clear_gap | (rows.quietness > FAR)).any():
        return int(rows.bend.fillna(0).idxmax())
    return 1


def explain(table: pd.DataFrame, k: int, n: int, smallest: int) -> str:
    """The verdict on ``k`` clusters of ``n`` points, given the size of the smallest."""
    if k == 1:
        return _no_clusters(table, n)
    row = table.loc[k]
    beyond_doubt = row.gap > FAR * row.gap_error or row.quietness > FAR
    strong = row.bend >= SHARP and beyond_doubt and row.stability >= STABLE
    evidence = "strong" if strong else "moderate" if row.bend >= CLEAR else "weak"
    remarks = [_alternatives(table, k), *_cautions(table, k, n, smallest)]
    return f"k = {k}: {evidence} evidence. {' '.join(remarks)}"


def _no_clusters(table: pd.DataFrame, n: int) -> str:
    if table.inertia[1] == 0:
        return "k = 1: no clusters, because the points have no spread."
    if len(table) == 1:
        return "k = 1 is the only k tried, so there is no evidence either way."
    opening = f"k = 1: no clusters that k-means can find, for any k up to {len(table)}."
    if (table.gap > FAR * table.gap_error).any():
        uneven = (
            "The points are unevenly spread, but not in the round clusters that k-means finds: "
            "look for skewed features, outliers, and long or curved shapes."
        )
        return " ".join([opening, uneven, *_gap_at_edge(table)])
    if n < FEW_POINTS:
        return f"{opening} With only {n} points, even real clusters can be missed."
    return f"{opening} One cloud of random points would split about as well."


def _alternatives(table: pd.DataFrame, k: int) -> str:
    rivals = shortlist(table).drop(k)
    plausible = rivals.bend >= CLEAR
    if table.bend[k] < SHARP:
        # Calinski-Harabasz can rise for ever, so a favourite at the edge is no favourite.
        favourites = {table.silhouette.idxmax(), table.calinski_harabasz.idxmax()} - {len(table)}
        plausible |= rivals.index.isin(favourites)
    others = rivals.index[plausible]
    if others.empty:
        return "No other k is plausible." if table.bend[k] >= CLEAR else "No k stands out."
    return f"Also plausible: k = {', '.join(map(str, others))}."


def _cautions(table: pd.DataFrame, k: int, n: int, smallest: int) -> list[str]:
    row = table.loc[k]
    if row.inertia == 0:
        return ["Each cluster is one point repeated, which rounding alone can cause."]
    cautions = []
    climbs = (table.gap - 2 * table.gap_error).loc[k:].max() > row.gap + CLIMB
    doubtful = climbs or row.bend < CLEAR
    if doubtful:
        cautions.append(
            "The clusters may not be the round, separate kind that k-means finds: "
            "plot them, and look for long or curved shapes."
        )
    if k == len(table):
        cure = "try a larger k_max" if k < n // 2 else "there are too few points for more"
        cautions.append(f"This k is at the edge of the range: {cure}.")
    elif doubtful:
        cautions += _gap_at_edge(table)
    if smallest < min(TINY, TINY_SHARE * n / k):
        cautions.append(f"The smallest cluster has size {smallest}: check it for outliers.")
    return cautions


def _gap_at_edge(table: pd.DataFrame) -> list[str]:
    if table.gap.idxmax() <= EDGE * len(table):
        return []
    return ["The gap is highest at the edge of the range, so a larger k_max may find more."]
