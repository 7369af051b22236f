"""Answers to the exercises of chapter 1, each with what its check should say."""

EVERY_LABELLING = """
def lowest_inertia(values):
    scores = []
    for labels in map(np.array, product([0, 1], repeat=len(values))):
        parts = values[labels == 0], values[labels == 1]
        if {usable}:
            scores.append(sum({cost} for part in parts))
    return min(scores)
"""
SQUARES, BOTH = "len(part) * part.var()", "0 < labels.sum() < len(values)"
EVERY_CUT = """
def lowest_inertia(values):
    line = sorted(values)
    cost = lambda part: sum((x - sum(part) / len(part)) ** 2 for x in part)
    return min(cost(line[:cut]) + cost(line[cut:]) for cut in range(1, len(line)))
"""

RIGHT = {
    "1.1": ["supervised = 'a and d'", "supervised = ['D', 'A']", "supervised = 'ad'"],
    "1.2": ["first, second, third = 1, 1, 2", "first, second, third = 1, 2, 2"],
    "1.3": ["two_and_two, three_and_one = 10, 26"],
    "1.4": [EVERY_LABELLING.format(usable=BOTH, cost=SQUARES), EVERY_CUT],
    "1.5": ["survivor = 'The sport fans'"],
}
WRONG = {
    "1.1": {"supervised = 'a'": "can be a number", "supervised = 'b c'": "the other two"},
    "1.2": {
        "first, second, third = 2, 2, 3": "count from 0",
        "first, second, third = 1, 0, 2": "equally near",
        "first, second, third = 'cooks', 1, 2": "not in words",
    },
    "1.3": {"two_and_two, three_and_one = 6, 8": "plain distances"},
    "1.4": {
        EVERY_LABELLING.format(usable=True, cost=SQUARES): "leave a cluster empty",
        EVERY_LABELLING.format(usable=BOTH, cost="part.var()"): "is a sum",
        EVERY_LABELLING.format(usable=BOTH, cost="abs(part - part.mean()).sum()"): "plain",
        EVERY_CUT.replace("range(1, ", "range(").replace("sum((", "1 / len(part) * sum(("): "empty",
        EVERY_LABELLING.format(usable=True, cost="(part**2).sum()").replace(
            "np.array", "tuple"
        ): "to be an array",
        "def lowest_inertia(values):\n    return 64": "Use the argument",
    },
    "1.5": {"survivor = 'cooks'": "get mixed"},
}
