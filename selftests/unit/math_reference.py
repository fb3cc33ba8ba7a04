# SPDX-License-Identifier: GPL-2.0
"""Print cases for math_test.c: a line has three arrays of input, and then scipy's answers."""
import sys

try:
    import numpy as np
    from scipy import optimize, stats
except ImportError:
    sys.exit(4)

rng = np.random.default_rng(1)


def emit(*arrays):
    flat = [np.ravel(np.asarray(a, dtype=float), order="F") for a in arrays]
    print(*(" ".join([str(len(a))] + [repr(float(x)) for x in a]) for a in flat))


def nnls():
    for rows, cols in [(30, 5), (30, 16), (12, 40), (80, 60), (1, 3)] * 4:
        x = rng.random((rows, cols)) * 10.0 ** rng.integers(0, 6, cols)
        x[:, 1] = 3 * x[:, 0]
        scale = np.linalg.norm(x, axis=0)
        y = x @ (rng.normal(0.5, 1, cols) / scale) + rng.normal(0, 0.05, rows)
        emit(x, y, [], [optimize.nnls(x / scale, y)[1]])
        ridge = rng.random(cols) * scale**2 / 100
        tall = np.vstack([x, np.diag(np.sqrt(ridge))]) / scale
        emit(x, y, ridge, [optimize.nnls(tall, np.append(y, np.zeros(cols)))[1]])


def lsq():
    for rows in 8, 30, 200:
        x = np.column_stack([np.ones(rows), rng.normal(size=(rows, 3))])
        y = x @ rng.normal(size=4) + rng.normal(size=rows)
        w, error = np.linalg.lstsq(x, y, rcond=None)[:2]
        se = np.sqrt(error[0] / (rows - 4) * np.linalg.inv(x.T @ x)[3, 3])
        emit(x[:, [0, 1, 2, 1]], x[:, 3], y, [w[3], se])


def distributions():
    for df in 1, 2, 3.7, 18, 58, 1000:
        for t in -3, 0, 0.2, 2, 12:
            a, b = rng.integers(0, 10, 2)
            fisher = stats.fisher_exact([[b, 20 - b], [a, 30 - a]], "greater")[1]
            emit([t, df, a, b], [], [], [stats.t.sf(t, df), stats.t.ppf(0.975, df), fisher])


def rank_interval(a, b, differences):
    """The ends of the shifts that the Mann-Whitney test does not reject."""
    kept = [i for i in range(len(differences) - 1)
            if stats.mannwhitneyu(a, b - np.mean(differences[i:i + 2]),
                                  method="asymptotic").pvalue > 0.05]
    return differences[kept[0]], differences[kept[-1] + 1]


def samples():
    for m, n in (5, 6), (10, 10), (30, 11), (17, 24):
        a, b = rng.lognormal(size=m), rng.lognormal(0.5, 2, size=n)
        differences = np.sort(np.subtract.outer(b, a), axis=None)
        emit(a, b, [], [np.std(a, ddof=1), stats.median_abs_deviation(a, scale="normal"),
                        stats.trim_mean(a, 0.2), stats.ttest_ind(a, b, equal_var=False)[1],
                        stats.ttest_ind(a, b)[1], np.median(differences),
                        *rank_interval(a, b, differences)])


globals()[sys.argv[1]]()
