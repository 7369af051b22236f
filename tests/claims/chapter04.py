"""What chapter 4 states."""

import numpy as np
from sklearn.metrics import rand_score

from kmeans_lib import trace


def watch_it_converge(X_train, assign, history, inertia, iris, snapshots, species, start):
    assert iris["species"].tolist() == species.tolist() == sorted(species)
    assert iris["species"].value_counts().tolist() == [50, 50, 50]
    assert start[:, 2].min() > 4
    assert (assign(X_train, start)[X_train[:, 2] < 2.5] == 0).all()
    inertias = [inertia(X_train, assign(X_train, centres), centres) for centres in history]
    assert np.allclose(inertias, [snapshot.inertia for snapshot in snapshots])
    assert len(history) - 1 == 6 and (np.diff(inertias) <= 0).all()
    assert inertias[0] - inertias[3] > 0.99 * (inertias[0] - inertias[-1])
    assert (assign(X_train[:, 2:], history[-1][:, 2:]) != assign(X_train, history[-1])).any()


def compare_with_the_species(
    names, rand, species_test, species_train, strays, test_labels, train_labels
):
    assert np.isclose(rand, rand_score(species_train, train_labels))
    assert len(strays) == 15 and strays[:, 2].min() > 4.4 and strays[:, 2].max() < 5.2
    assert (names[test_labels] == species_test).sum() == 14


def five_hundred_starts(ends, final_inertias, iterations, species_train):
    assert (iterations == 3).any() and (iterations >= 15).any()
    assert 1 / 7 < (final_inertias > 130).mean() < 1 / 5
    for end in ends:
        if end.inertia > 130:
            assert len(set(end.labels[species_train == "setosa"])) == 2
            assert np.bincount(end.labels[species_train != "setosa"]).max() > 0.9 * 91


def random_integers(X_train, assign, bad_starts, fit):
    assert any(len(set(assign(X_train, fit(X_train, g)[-1]))) == 2 for g in bad_starts[:20])
    assert 0.22 < len(bad_starts) / 1000 < 0.28
    assert all(len(set(trace(X_train, guess)[-1].labels)) == 3 for guess in bad_starts[:50])
    assert np.corrcoef(X_train.T)[2, [0, 3]].min() > 0.85


def the_id_column(X, leaky, left_to_right):
    assert np.ptp(X, axis=0).max() < 6
    assert (left_to_right[leaky.labels] == np.repeat([0, 1, 2], 50)).all()


def the_centres_in_the_first_exercise(centres):
    quoted = [[5.0, 3.4, 1.5, 0.2], [5.9, 2.7, 4.4, 1.4], [6.9, 3.1, 5.8, 2.1]]
    assert np.abs(centres - quoted).max() < 0.05
