"""Blocks of work on all cores.

One block to a thread, with BLAS held to that thread, beats letting BLAS spread each product:
the steps between the products run in parallel too, and no thread spins waiting for another.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from pcareport.arrays import Floats

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8  # each holds a block, and memory bounds the gain from more

_controller = cache(ThreadpoolController)
_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until its last user is done."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


def mapped(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, in order, taking items only a little ahead of their results."""
    items = iter(items)
    first = deque(islice(items, 2))
    if len(first) < 2:
        yield from map(function, first)
        return
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    running: deque[Future[Result]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        for item in chain((first.popleft() for _ in range(2)), items):
            running.append(pool.submit(copy_context().run, function, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def column_sums(weights: Floats, values: Floats) -> Floats:
    """`weights @ values`, which would hold the GIL, as numpy does for any small result."""
    return np.dot(weights, values) if values.flags.forc else weights @ values
