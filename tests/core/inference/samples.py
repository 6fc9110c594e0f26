"""Seeded tables with roles, and all the inference on a fit as one vector."""

import numpy as np
from scipy import special, stats

from benchmarks.simulation import designs


def draw(design, n, mixing=designs.DISTINCT, seed=0):
    """A frame with the columns x0 … x9 and its roles, and the options that name those."""
    sample = designs.DESIGNS[design](np.random.default_rng(seed), n, mixing.shape[1])
    return sample.frame(mixing).to_pandas(), sample.options


def values(frame):
    return frame.filter(regex=r"^x\d").to_numpy()


def first_limits(whole, *ways):
    """The first eigenvalue's interval by the docs' formula, for tails that are not heavy. Each way
    holds the tables that are left without each of its groups."""
    p, df = whole.shape[1], np.array([len(way) - 1 for way in ways])

    def limits(scale):
        def first(rows):
            return scale(np.linalg.eigvalsh(np.corrcoef(rows.T))[-1] / p)

        found, refits = first(whole), [np.array(list(map(first, way))) for way in ways]
        variances, bias = df * list(map(np.var, refits)), df @ [x.mean() - found for x in refits]
        t = stats.t.ppf(0.975, variances.sum() ** 2 / (variances**2 / df).sum())
        rise = 1.45 * max(-stats.skew(refits[0]), 0) * np.sqrt(variances[0] / len(refits[0]))
        reach = t * np.sqrt(variances.sum())
        return found - max(bias, 0) - reach, found - min(bias, 0) + reach + rise

    lower, upper = np.exp(limits(np.log))
    return p * lower, p * min(upper, special.expit(limits(special.logit)[1]))


def statistics(fit):
    tests = [fit.wilks_test(), fit.multiplicity_test([1, 2]), fit.multiplicity_test([4, 5, 6])]
    forms = [form for test in tests for form in (test.textbook, test.robust)]
    return np.array([[form.statistic, form.df] for form in forms])


def first_page(fit):
    """The summary, which has the first page's cautions and remarks, on one line."""
    return " ".join(word for word in str(fit.summary()).split() if word != "!")
