"""What chapter 16 states, and its own code set against scikit-learn and Faiss."""

import faiss
import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from kmeans_lib import trace
from kmeans_lib.core import assign, squared_distances


def from_words_to_directions(counts, directions, texts, used_in, weighted, X):
    distances = squared_distances(counts, counts)
    assert distances[0, 2] < distances[0, 1] and np.allclose(directions[0], directions[1])
    assert np.allclose(squared_distances(X[:5], X[:5]), 2 - 2 * X[:5] @ X[:5].T)
    assert all(30 <= len(text.split()) <= 90 for text in texts)
    assert 10_000 < len(used_in) < 11_000
    assert round(np.mean([len(weights) for weights in weighted])) == 44
    assert {word for word, _ in used_in.most_common(4)} >= {"the", "of"}


def tf_idf_agrees_with_scikit_learn(texts, weighted):
    theirs = TfidfVectorizer(token_pattern="[a-z]+", smooth_idf=False).fit(texts)
    theirs.idf_ = theirs.idf_ - 1  # scikit-learn adds 1 to the logarithm
    assert abs(DictVectorizer().fit_transform(weighted) - theirs.transform(texts)).max() < 1e-12


def words_miss_what_embeddings_find(X, passages, question, search_by_words, texts, words):
    by_words, by_vectors = search_by_words(question), np.argmax(X @ passages.questions[question])
    assert set(words(question)) & set(words(texts[by_words])) == {"how", "we"}
    assert not set(words(question)) & set(words(texts[by_vectors]))
    assert "mails" in words(texts[by_vectors]) and len(passages.questions) == 8


def spherical_k_means_agrees_with_faiss(X, spherical_k_means):
    start = spherical_k_means(X, 12, seed=0, max_iter=0)[0]
    theirs = faiss.Kmeans(384, 12, niter=5, spherical=True)
    theirs.train(X.astype("float32"), init_centroids=start.astype("float32"))
    assert np.allclose(spherical_k_means(X, 12, seed=0, max_iter=5)[0], theirs.centroids, atol=1e-3)


def the_topics(agreement, era, k, labels, name, topics, uses, years):
    names = [name(rows).split(", ") for rows in topics]

    def topic(word):
        (j,) = (j for j in range(k) if word in names[j])
        return labels == j

    assert k == 12 and topic("navy").any()
    early, late = years < 1900, years >= 2000
    for word in ["treaty", "post"]:
        assert topic(word)[late].mean() < topic(word)[early].mean() / 5
    assert topic("peace")[late].mean() > 5 * topic("peace")[early].mean()
    assert topic("jobs")[early].mean() < 0.01
    assert topic("jobs")[late].sum() == np.bincount(labels[late]).max()
    assert min(agreement) > 0.25 and max(agreement) < 0.65
    before, after = uses.groupby(era).mean().to_numpy()
    assert (before[:2] > 3 * after[:2]).all() and after[2] > 0.04 > 10 * before[2]


def the_sphere_matters_less_than_the_start(X, labels, spherical_k_means):
    start = spherical_k_means(X, 12, seed=0, max_iter=0)[0]
    plain = KMeans(12, init=start, n_init=1, tol=0).fit_predict(X)
    assert round(adjusted_rand_score(labels, plain), 1) == 0.8


def one_probe_does_well_in_two_features(flat, shelved):
    many = np.random.default_rng(1).uniform(0, 10, size=(2800, 2))
    grid = np.mgrid[1:10, 1:10].reshape(2, -1).T
    # The second case has as many points and lists as the passages: only the features differ.
    cases = [(flat, shelved.centres), (many, trace(many, many[:50], 10)[-1].centres)]
    for points, centres in cases:
        nearest = squared_distances(grid, points).argsort(axis=1)[:, :10]
        found = assign(points, centres)[nearest] == assign(grid, centres)[:, np.newaxis]
        assert 0.75 < found.mean() < 0.9


def recall_against_work(queries, search, shelf, trade, tried, truth):
    work, recall = trade[tried.index(10)]
    assert 40 < trade[0, 1] < 50 and recall > 90 and 22 < work < 28
    assert 3 <= np.median([len(set(shelf[rows])) for rows in truth]) <= 4
    for probes in tried:
        found = [search(query, probes)[0] for query in queries]
        each = np.mean(list(map(np.isin, truth, found)), axis=1)
        assert 1.96 * np.std(each) / np.sqrt(len(each)) < 0.045


def the_inverted_file_agrees_with_faiss(queries, search, shelves, stored):
    centres = faiss.IndexFlatIP(384)
    centres.add(shelves.astype("float32"))
    index = faiss.IndexIVFFlat(centres, 384, len(shelves), faiss.METRIC_INNER_PRODUCT)
    index.add(stored.astype("float32"))
    for index.nprobe in (3, 10):
        theirs = index.search(queries.astype("float32"), 10)[1]
        # Single precision may swap a near tie.
        assert np.mean([search(q, index.nprobe)[0] for q in queries] == theirs) > 0.995


def the_quantiser_agrees_with_faiss(codebooks, codes, estimate, queries, stored):
    index = faiss.IndexPQ(384, 24, 4)
    faiss.copy_array_to_vector(np.array(codebooks, "float32").ravel(), index.pq.centroids)
    index.is_trained = True
    index.add(stored.astype("float32"))
    assert index.code_size == 12 == 1536 / 128 and round(np.size(codebooks) * 4 / 1000) == 25
    distances, rows = index.search(queries.astype("float32"), 10)
    ours = estimate(queries, codebooks, codes)
    assert np.allclose(np.sort(ours)[:, :10], distances, atol=1e-5)
    assert np.mean(ours.argsort()[:, :10] == rows) > 0.995


def signs_catch_up_with_the_quantiser(contest, queries, recall, stored):
    lead = contest["quantiser (%)"] - contest["signs (%)"]
    assert (lead[[6, 12, 24]] > 5).all() and abs(lead[48]) < 1.5
    # Faiss, learning from every vector for longer, shows that our codebooks are not feeble.
    index = faiss.IndexPQ(384, 96, 4)
    index.train(stored.astype("float32"))
    index.add(stored.astype("float32"))
    theirs = 100 * recall(index.search(queries.astype("float32"), 10)[1])
    assert abs(theirs - contest.loc[48, "quantiser (%)"]) < 3


def larger_codebooks_stay_ahead(contest, queries, recall, stored):
    index = faiss.IndexPQ(384, 48, 8)
    index.pq.cp.niter, index.pq.cp.min_points_per_centroid = 10, 1
    index.train(stored.astype("float32"))
    index.add(stored.astype("float32"))
    theirs = 100 * recall(index.search(queries.astype("float32"), 10)[1])
    assert contest.loc[48, "signs (%)"] + 3 < theirs and 73 < theirs < 77
    size = 4 * index.pq.centroids.size()
    assert round(size, -4) == 390_000 and round(size / (index.code_size * len(stored))) == 3
