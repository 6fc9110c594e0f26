"""What tensor PCA costs, on planted terms and on noise.

OPENBLAS_NUM_THREADS=1 python tests/tensor/timing.py
"""

import time

import numpy as np

import pcareport as pr

SHAPES = [(200, 12, 20), (2_000, 12, 20), (20_000, 12, 20), (200, 120, 200)]


def seconds(array):
    start = time.process_time()
    pr.tensor_pca(array)
    return time.process_time() - start


if __name__ == "__main__":
    random = np.random.default_rng(0)
    seconds(random.standard_normal((5, 3, 4)))  # the imports
    for shape in SHAPES:
        noise = random.standard_normal(shape)
        terms = np.einsum("ik,jk,tk->ijt", *(random.standard_normal((n, 3)) for n in shape))
        print(shape, f"planted {seconds(terms + 0.3 * noise):.2f} s, noise {seconds(noise):.2f} s")
