"""The observations: their map, their groups, and the outliers."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import capped, confidence, if_cut, plural, say_if
from pcareport.reporting import cautions, maps
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import supplementary

MOST_OUTLIERS = 6


def section(view: Presenter) -> Section | None:
    if not view.fit.data:
        return None
    blocks = *_maps(view), supplementary.groups(view), _outliers(view)
    return section_of("observations", "The observations", *blocks)


def _maps(view: Presenter) -> list[Node]:
    if not view.plane:
        return []
    reading = say(
        "The map places each observation by its scores on {first} and {second}{see:score-map}. "
        "{overlap:Observations|Together they carry {share} of the variation, and observations} "
        "that are close on the map are alike in {overlap:those two respects|that part}. The biplot "
        "adds the variables{see:biplot}.",
        overlap=view.fit.rotation == "promax",
        first=view.mention(view.plane[0]),
        second=view.mention(view.plane[1]),
        share=view.share(view.fit.extended(max(view.plane) + 1).shares[list(view.plane)].sum()),
    )
    dropped = "A dropped component serves as an axis, for display only."
    notes = say_if(max(view.plane) >= view.fit.kept, dropped), cautions.curved(view)
    return [paragraph(reading, *notes), maps.score_map(view), maps.biplot(view)]


def _outliers(view: Presenter) -> Section:
    observations, title = view.observations, say("Outliers")
    cutoffs, total = observations.job.cutoffs, int(observations.sums.outlying[2])
    if not np.isfinite([cutoffs.score, cutoffs.residual]).any():
        text = say("There are as many components as the rows allow, so no row can stand out.")
        return section_of("outliers", title, paragraph(text))
    method = say(
        "Score distance measures how extreme an observation is on the kept components, and "
        "residual distance how badly they describe it. In {level} of normal samples of this size, "
        "no observation at all would exceed a given cutoff.",
        level=confidence(view.fit.options.alpha),
    )
    if total == 0:
        return section_of("outliers", title, paragraph(method, say("Here none does.")))
    shown = observations.outliers(capped(total, MOST_OUTLIERS))
    found = plural(
        total,
        "One observation{named:, {first},|} exceeds a cutoff{see:outlier-table}. It stays in the "
        "analysis.",
        "In all, {n} observations exceed a cutoff{see:outlier-table}. They stay in the analysis."
        "{named: The farthest is {first}.|}",
        named=view.named_rows,
        first=observations.labels[shown[0]],
    )
    blocks: list[Node] = [paragraph(method, found), _outlier_table(view, shown, total)]
    if np.isfinite([cutoffs.score, cutoffs.residual]).all():
        blocks.append(maps.outlier_map(view, shown))
    return section_of("outliers", title, *blocks)


def _outlier_table(view: Presenter, shown: Ints, total: int) -> Table:
    cutoffs, points = view.observations.job.cutoffs, view.observations.notables

    def row(label: Text, score: float, residual: float) -> Row:
        rounded = fixed(residual) if view.fit.standardized else significant(residual, 3)
        return [label, fixed(score), rounded if np.isfinite(cutoffs.residual) else None]

    cells = []
    for i in shown:
        score, residual = points.score_distances[i], points.residual_distances[i]
        extreme = "Extreme and badly described" if residual > cutoffs.residual else "Extreme"
        kind = say(extreme if score > cutoffs.score else "Badly described")
        cells.append([*row(as_text(view.observations.labels[i]), score, residual), kind])
    cells.append([*row(say("Cutoff"), cutoffs.score, cutoffs.residual), None])
    headers = columns("Observation", "Score distance", "Residual distance", "Kind")
    cut = if_cut(len(shown), total, "Shown are the {n} farthest of {total}.")
    return table_of("outlier-table", "Outlying observations", headers, cells, cut, footer=1)
