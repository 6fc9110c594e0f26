"""Seeded tables with roles, and all the inference on a fit as one vector."""

import numpy as np

from benchmarks.simulation import designs


def draw(design, n, mixing=designs.DISTINCT, seed=0):
    """A frame with the columns x0 … x9 and its roles, and the options that name those."""
    sample = designs.DESIGNS[design](np.random.default_rng(seed), n, mixing.shape[1])
    return sample.frame(mixing).to_pandas(), sample.options


def values(frame):
    return frame.filter(regex=r"^x\d").to_numpy()


def statistics(fit):
    tests = [fit.wilks_test(), fit.multiplicity_test([1, 2]), fit.multiplicity_test([4, 5, 6])]
    forms = [form for test in tests for form in (test.textbook, test.robust)]
    return np.array([[form.statistic, form.df] for form in forms])


def first_page(fit):
    """The summary, which has the first page's cautions and remarks, on one line."""
    return " ".join(word for word in str(fit.summary()).split() if word != "!")
