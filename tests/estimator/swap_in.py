"""A pytest plugin that puts our names in scikit-learn's place, and lists the outcomes."""

import json
import os

import pytest
import sklearn.cluster

import kmeans_lib

built, outcomes = [], {}


class KMeans(kmeans_lib.KMeans):
    def __new__(cls, *args, **kwargs):
        built.append(True)
        return super().__new__(cls)


def noting_use(function):
    return lambda *args, **kwargs: built.append(True) or function(*args, **kwargs)


def pytest_configure():
    """Not on import: our own suite imports this file too, and needs the real ones as oracles."""
    sklearn.cluster.KMeans = KMeans
    sklearn.cluster.k_means = noting_use(kmeans_lib.k_means)
    sklearn.cluster.kmeans_plusplus = noting_use(kmeans_lib.kmeans_plusplus)


@pytest.hookimpl
def pytest_runtest_logreport(report):
    if report.when == "call" and built:
        outcomes[report.nodeid.split("::")[-1]] = report.passed
    if report.when == "teardown":
        built.clear()


def pytest_sessionfinish():
    with open(os.environ["OUTCOMES"], "w") as file:
        json.dump(outcomes, file)
