"""How a ranking's rows are named and tabulated."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.nodes import Column, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import confidence, fitting, listing, plain, say_if
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.reporting.blocks import Row, columns, table_of

_QUANTILES = {3: "Tercile", 4: "Quartile", 5: "Quintile", 10: "Decile"}


def row_label(ranking: Ranking, row: int) -> str:
    """For a sentence, in which a bare row number would be taken for a rank."""
    label = ranking.labels(np.array([row]))[0]
    numbered = label.isdigit() and not (ranking.data.id_column or ranking.data.time)
    return plain("row {number}", number=label) if numbered else label


def named_rows(ranking: Ranking, rows: Ints) -> Text:
    """The first few of these rows, and how many more there are."""
    labels = [row_label(ranking, row) for row in rows[:5]]
    return listing(labels, min(fitting(labels, 60), 4), len(rows))


def group_name(ranking: Ranking) -> Text:
    return say(_QUANTILES.get(ranking.options.quantiles, "Group"))


def ends_note(ranking: Ranking, shown: Ints) -> Text | None:
    sentence = "Shown are the first {n} and the last {n} of {total}."
    return say_if(len(shown) < len(ranking), sentence, n=len(shown) // 2, total=len(ranking))


def ranks_table(ranking: Ranking, id: str, caption: str, shown: Ints) -> Table:
    limits = (ranking.intervals.best, ranking.intervals.worst) if ranking.intervals else ()
    counts = ranking.ranks, *limits, ranking.equal_ranks, ranking.quantiles
    cells: list[Row] = [
        [as_text(label), fixed(ranking.scores[row]), *(count(each[row]) for each in counts)]
        for row, label in zip(shown, ranking.labels(shown), strict=True)
    ]
    if len(shown) < len(ranking):
        cells.insert(len(shown) // 2, [say("…"), *[None] * (len(counts) + 1)])
    headers = columns("Observation", "Score", "Rank")
    if limits:
        interval = say("{level} interval", level=confidence(ranking.pca.options.alpha))
        headers += columns("Best", "Worst", spanner=interval)
    headers += (*columns("Equal weights"), Column(group_name(ranking)))
    legend = say(
        "Scores are in standard deviations from the mean. “Equal weights” is the rank if every "
        "variable counted equally. {group} {top} is the highest.",
        group=group_name(ranking),
        top=ranking.options.quantiles,
    )
    return table_of(id, caption, headers, cells, ends_note(ranking, shown), legend)
