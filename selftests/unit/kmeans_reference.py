# SPDX-License-Identifier: GPL-2.0
"""Print cases for kmeans_test.c, a line each.

A line has the dimensions, the number of points and the best k; scikit-learn's
inertia and silhouette for it; and each point's cluster and coordinates.
"""
import sys

try:
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score
except ImportError:
    sys.exit(4)

rng = np.random.default_rng(1)
for dimensions, blobs, count in (1, 2, 30), (1, 3, 200), (2, 4, 120), (6, 5, 90), (14, 3, 67):
    centres = rng.normal(0, 4, (blobs, dimensions))
    centres[:, 0] = 7 * np.arange(blobs)
    points = centres[rng.integers(0, blobs, count)] + rng.normal(size=(count, dimensions))
    fits = [KMeans(k, n_init=10, random_state=1, tol=0).fit(points) for k in range(2, 7)]
    best = max(fits, key=lambda fit: silhouette_score(points, fit.labels_))
    rank = np.argsort(np.argsort(best.cluster_centers_[:, 0]))
    print(dimensions, count, best.n_clusters, best.inertia_, silhouette_score(points, best.labels_),
          *np.column_stack([rank[best.labels_], points]).ravel())
