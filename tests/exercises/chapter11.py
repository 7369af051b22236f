"""Answers to the exercises of chapter 11, each with what its check should say."""

COUNTS = """
def segment_scores(labels, sent, used):
    return (np.bincount(labels, used) / np.bincount(labels, {per})){each}
"""
LOOP = """
def segment_scores(labels, sent, used):
    return [sum(used[labels == j]) / sum(sent[labels == j]) for j in labels]
"""
TEST = """
def without_coupons():
    labels = k_means({points}, 5, {options})[1]
    rates = np.bincount(labels, h["used_a_summer"]) / np.bincount(labels, h["sent_a_summer"])
    return reached({sign}rates[labels][listed], used, 25)
"""
STARTER = """
def without_coupons():
    labels = segment_labels(points[:, :-1], 5)
    rates = np.bincount(labels, h["used_a_summer"]) / np.bincount(labels, h["sent_a_summer"])
    return reached(rates[labels][listed], used, 25)
"""

RIGHT = {
    "11.1": ["p_first = 71\nno_segments = 50", "p_first = 71.43\nno_segments = 50"],
    "11.2": [COUNTS.format(per="sent", each="[labels]"), LOOP],
    "11.3": [
        STARTER,
        TEST.format(points="points[:, :5]", options="random_state=0", sign=""),
        TEST.format(
            points="np.delete(points, 5, 1)", options="refine=False, random_state=3", sign=""
        ),
    ],
}
WRONG = {
    "11.1": {
        "p_first = 57\nno_segments = 50": "P alone",
        "p_first = 71\nno_segments = 35": "number reached",
    },
    "11.2": {
        COUNTS.format(per="sent", each=""): "one for each household",
        COUNTS.format(per=None, each="[labels]"): "by the mailings sent",
    },
    "11.3": {
        TEST.format(points="points", options="random_state=0", sign=""): "last column",
        TEST.format(points="points[:, :5]", options="random_state=0", sign="-"): "summer's columns",
    },
}
