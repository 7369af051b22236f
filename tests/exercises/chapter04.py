"""Answers to the exercises of chapter 4, each with what its check should say."""

COUNT = "def clusters_found(points, start):\n    return {}"
WITH_TRACE = """
def agreement(points, kinds):
    ends = [trace(points, random_centres(points, 3, seed))[-1] for seed in range(50)]
    return rand_index(kinds, min(ends, key=lambda end: {score}).labels)
"""
WITH_FIT = """
def agreement(points, kinds):
    rng = np.random.default_rng(1)
    ends = [fit(points, rng.choice(points, 3, replace=False))[-1] for _ in range(50)]
    best = ends[np.argmin([inertia(points, assign(points, end), end) for end in ends])]
    return round(rand_index(assign(points, best), kinds), 2)
"""

RIGHT = {
    "4.1": ["label, squared = 1, 0.67"],
    "4.2": ["index, level, adjusted = 3 / 6, 0.5, 0"],
    "4.3": [
        COUNT.format("len(set(assign(points, fit(points, start)[-1])))"),
        COUNT.format("(np.bincount(assign(points, fit(points, start).pop())) > 0).sum()"),
    ],
    "4.4": [WITH_TRACE.format(score="end.inertia"), WITH_FIT],
    "4.5": ["accuracy = 87", "accuracy = 86.7"],
}
WRONG = {
    "4.1": {"label, squared = 1, 0.82": "square root", "label, squared = 2, 1.3": "all four"},
    "4.2": {"index, level, adjusted = 0.75, 0.5, 0.5": "pairs, not flowers"},
    "4.3": {
        COUNT.format("len(fit(points, start)[-1])"): "not the centres",
        COUNT.format("len(set(assign(points, start)))"): "at the start",
    },
    "4.4": {
        WITH_TRACE.format(score="-rand_index(kinds, end.labels)"): "lowest inertia",
        WITH_TRACE.format(score="-end.inertia"): "lowest inertia",
    },
    "4.5": {"accuracy = 92": "more than 1%", "accuracy = 0.87": "percentage"},
}
