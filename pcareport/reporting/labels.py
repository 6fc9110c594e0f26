"""The words in variables' labels: those that several share, and those that can be spared."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats

MOST_READ = 30  # labels of one side of a component
SHARED = 0.7  # of that side's squared loadings
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_LINKS = re.compile("an?|and|as|at|by|for|from|in|of|on|or|per|the|to|with|without", re.I)
_GENERIC = re.compile(
    f"{_LINKS.pattern}|all|annual|average|avg|col|column|current|index|item|level|log|mean|net|num"
    "|number|pct|percent|question|rate|ratio|score|series|share|sum|total|value|var|variable",
    re.I,
)


def shared_words(labels: Sequence[str], side: Sequence[int], loadings: Floats) -> str | None:
    """The longest phrase that this side's first label and most of its others have, and few else."""
    side = side[:MOST_READ]
    phrases = {j: _phrases(labels[j]) for j in side}
    weights, counts = Counter[str](), Counter[str]()
    for j, own in phrases.items():
        counts.update(own.keys())
        weights.update(dict.fromkeys(own, loadings[j] ** 2))
    needed = SHARED * sum(loadings[j] ** 2 for j in side)
    common = [each for each in phrases[side[0]] if weights[each] >= needed and counts[each] > 1]
    faint = 0.75 * abs(loadings[side[-1]])
    for phrase in sorted(common, key=lambda each: (-counts[each], -len(each))):
        bearers = loadings[[j for j, label in enumerate(labels) if phrase in label.casefold()]]
        along = bearers * np.sign(loadings[side[0]]) / faint
        telling = min(len(bearers), 3) <= counts[phrase] and 0 < len(bearers) < len(labels)
        if telling and (along >= 1).mean() >= SHARED and along.min() > -1 / 3:
            return phrases[side[0]][phrase]
    return None


def _phrases(label: str) -> dict[str, str]:
    """Each run of words that says something, by its folded form. Brackets hold units."""
    text = re.split(r"[(\[]", label)[0][:200]
    words, found = list(_WORD.finditer(text)), {}
    for i, first in enumerate(words):
        for n, last in enumerate(words[i : i + 5], 1):
            run = [each[0].casefold() for each in words[i : i + n]]
            telling = any(len(each) > 2 and not _GENERIC.fullmatch(each) for each in run)
            if telling and not any(map(_LINKS.fullmatch, (run[0], run[-1]))):
                phrase = text[first.start() : last.end()]
                found[phrase.casefold()] = phrase
    return found


def abridged(label: str) -> str:
    """Without what follows a bracket or a comma, which is mostly a unit."""
    return re.split(r"\s+[(\[]|,\s", label)[0] or label


def clipped(label: str, room: int) -> str:
    if len(label) <= room:
        return label
    words = label[:room].split(" ")[:-1]
    while len(words) > 1 and _GENERIC.fullmatch(words[-1]):
        words.pop()
    return (" ".join(words).rstrip(",;:") or label[: room - 1]) + "…"
