# SPDX-License-Identifier: GPL-2.0
"""Print cases for math_test.c: a line has three arrays of input, and then the answers."""
import sys

try:
    import numpy as np
    from scipy import optimize, stats
    from scipy.cluster import hierarchy
    if sys.argv[1] in ("ridge", "forest"):
        from sklearn import ensemble, linear_model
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
    # So many columns are priced from a shortlist.
    x, y = rng.random((60, 700)), rng.normal(1, 2, 60)
    emit(x, y, [], [optimize.nnls(x, y)[1]])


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


def p_values():
    for rows, cols in (6, 3), (40, 8), (120, 30):
        x = rng.normal(size=(rows, cols)) + rng.normal(size=(rows, 1))
        y = x @ rng.normal(0, 0.3, cols) + rng.normal(size=rows)
        w, error = np.linalg.lstsq(x, y, rcond=None)[:2]
        se = np.sqrt(error[0] / (rows - cols) * np.diag(np.linalg.inv(x.T @ x)))
        emit(x * 10.0 ** rng.integers(0, 9, cols), y, [], 2 * stats.t.sf(abs(w) / se, rows - cols))


def ridge():
    for rows, cols, noise in (40, 5, 0.01), (40, 12, 3), (15, 40, 1), (25, 200, 1), (300, 150, 1):
        x = rng.normal(size=(rows, cols)) + rng.normal(size=(rows, 1))
        y = 5 + x @ rng.normal(size=cols) + rng.normal(0, noise, rows)
        x = (x + 10) * 10.0 ** rng.integers(0, 6, cols)
        scale = rng.uniform(0.5, 2, rows)
        weight = scale**2 / np.mean(scale**2)
        mean = np.average(x, axis=0, weights=weight)
        sd = np.sqrt(np.average((x - mean) ** 2, axis=0, weights=weight))
        best = linear_model.RidgeCV(10.0 ** np.arange(-3, 6)).fit((x - mean) / sd, y, weight)
        fit = linear_model.Ridge(10 if rows < 128 else 1000).fit((x - mean) / sd, y, weight)
        w = fit.coef_ / sd
        emit(x, y, scale, [*w, fit.intercept_ - w @ mean, fit.alpha,
                           best.alpha_ if rows < 128 else np.nan])


def forest():
    """Both forests are random, and converge on one function as they grow."""
    x, new = rng.random((150, 4)), rng.random((40, 4))
    y = np.sin(5 * x[:, 0]) + 2 * (x[:, 1] > 0.5) * x[:, 2] + rng.normal(0, 0.1, 150)
    trees = ensemble.ExtraTreesRegressor(400, random_state=1).fit(x, y)
    emit(x, y, new, [*trees.predict(new), *trees.feature_importances_])


def linkage():
    for rows, cols in (10, 2), (30, 25), (50, 90):
        causes = rng.normal(size=(rows, 5))
        mix = rng.normal(size=(5, cols)) * (rng.random((5, cols)) < 0.4)
        x = np.round(5 * (causes @ mix + rng.normal(0, 0.3, (rows, cols))))
        rho = np.corrcoef(stats.rankdata(x, axis=0), rowvar=False)
        tree = hierarchy.linkage(1 - abs(rho[np.triu_indices(cols, 1)]), "average")
        labels = list(hierarchy.fcluster(tree, 0.3, "distance"))
        emit(x, [stats.spearmanr(x[:, 0], x[:, 1])[0]], [], [labels.index(k) for k in labels])


def loess():
    for n, window in (5, 5), (30, 7), (100, 21):
        at, y, smooth = np.arange(n), np.sort(rng.lognormal(size=n)), []
        for i in at:
            distance = abs(at - i) / np.sort(abs(at - i))[window - 1]
            weight = np.clip(1 - distance**3, 0, 1) ** 3
            smooth.append(np.polyfit(at - i, y, 1, w=np.sqrt(weight))[1])
        emit(y, [window], [], smooth)


def ranks():
    for m, n in (1, 1), (3, 4), (8, 8), (5, 200), (40, 7), (9, 9), (30, 45), (266, 266):
        for shift, digits in (0, 12), (1, 12), (-3, 12), (0.5, 0):
            a, b = np.round(rng.normal(size=m), digits), np.round(rng.normal(shift, size=n), digits)
            delta = np.mean(np.sign(np.subtract.outer(b, a)))
            emit(a, b, [], [stats.mannwhitneyu(a, b).pvalue, delta])


globals()[sys.argv[1]]()
