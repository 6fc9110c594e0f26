"""A ranking as the sections speak of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Ints
from pcareport.core.naming import key, position
from pcareport.core.observations import largest
from pcareport.document.nodes import Column, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, join, say
from pcareport.errors import InputError, unknown
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.options import IndexOptions
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import Row, columns, fitting, listing, rows

MOST_FEATURED, MOST_VARIABLES = 3, 15


def _opposite(name: str) -> str:
    return str(say("{name}, reversed", name=name))


def _ranked_by(subject: Subject, asked: str) -> int:
    """Of the kept component with this name, key or number."""
    rank, kept = subject.study.decomposition.rank, subject.study.kept
    index = position(asked, rank, subject.names)
    if index is None:
        for match in subject.study.matches:
            if match.name.casefold() == asked.casefold():
                raise InputError(
                    f'The concept "{match.name}" names no component, so it cannot rank the rows. '
                    f"The closest is {key(match.component)}, with a congruence of "
                    f"{match.congruence:.2f}: rank by that, and declare variables good or bad."
                )
        raise unknown(
            "component", asked, [*subject.study.given_names.values(), *map(key, range(kept))]
        )
    if index >= kept:
        raise InputError(f"{key(index)} is not kept. Set keep to {index + 1} to rank by it.")
    return index


class BriefSubject(Subject):
    """The ranking takes pages, so the sections on the components say less than in a PCA report."""

    @cached_property
    def featured(self) -> range:
        return self.study.described[:MOST_FEATURED]

    @cached_property
    def printed(self) -> list[int]:
        return self.foremost(min(len(Subject(self.study).printed), MOST_VARIABLES))


@dataclass(frozen=True)
class League:
    ranking: Ranking
    subject: Subject  # of the oriented components

    @classmethod
    def of(cls, subject: Subject, options: IndexOptions) -> Self:
        asked = options.component
        component = None if asked is None else _ranked_by(subject, asked)
        ranking = Ranking.of(subject.study, component, options, _opposite)
        return cls(ranking, BriefSubject(ranking.study))

    def __len__(self) -> int:
        return len(self.ranking.block)

    @property
    def combined(self) -> bool:
        return len(self.ranking.chosen) > 1

    def labels(self, found: Ints) -> list[str]:
        return self.ranking.block.labels.spoken(found)

    def label(self, row: int) -> str:
        """For a sentence, in which a bare row number would be taken for a rank."""
        data, label = self.ranking.data, self.labels(np.array([row]))[0]
        numbered = label.isdigit() and not (data.id_column or data.time)
        return str(say("row {number}", number=label)) if numbered else label

    def named(self, found: Ints, characters: int = 60) -> Text:
        """The first few of these rows, and how many more there are."""
        labels = list(map(self.label, found[:5]))
        return listing(labels, min(fitting(labels, characters), 4), len(found))

    def ends(self, each: int) -> Ints:
        """The first and the last rows of the ranking; all of them if they are few."""
        order = self.ranking.order
        return order if len(order) <= 2 * each else np.concatenate([order[:each], order[-each:]])

    def heaviest(self, most: int) -> Ints:
        """The variables with the largest weights."""
        return largest(np.abs(self.ranking.weights).round(12), most)

    @cached_property
    def label_length(self) -> int:
        """Of the longest label that a table may print."""
        return max(map(len, self.labels(self.ends(30))))

    @cached_property
    def moves(self) -> Ints:
        """The places that each row gains under equal weights."""
        return self.ranking.ranks - self.ranking.equal_ranks

    def ends_note(self, shown: Ints) -> Text | None:
        if len(shown) == len(self):
            return None
        return say(
            "Shown are the first {n} and the last {n} of {total}.",
            n=len(shown) // 2,
            total=len(self),
        )

    def table(self, id: str, caption: Text, shown: Ints, *notes: Text | None) -> Table:
        ranking, intervals = self.ranking, self.ranking.intervals
        limits = (intervals.best, intervals.worst) if intervals else ()
        cells: list[Row] = [
            [
                as_text(label),
                fixed(ranking.scores[row]),
                *(count(each[row]) for each in (ranking.ranks, *limits, ranking.equal_ranks)),
                count(ranking.quantiles[row]),
            ]
            for row, label in zip(shown, self.labels(shown), strict=True)
        ]
        if len(shown) < len(self):
            cells.insert(len(shown) // 2, [say("…"), *[None] * (len(cells[0]) - 1)])
        interval = say("{level} interval", level=self.subject.confidence)
        headers = (
            *columns("Observation", "Score", "Rank"),
            *(columns("Best", "Worst", spanner=interval) if intervals else ()),
            *columns("Equal weights"),
            Column(self.group_name),
        )
        return Table(id, caption, headers, rows(cells), join([self.ends_note(shown), *notes]))

    @property
    def group_name(self) -> Text:
        names = {3: "Tercile", 4: "Quartile", 5: "Quintile", 10: "Decile"}
        return say(names.get(self.ranking.options.quantiles, "Group"))
