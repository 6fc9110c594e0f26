"""A dataset's changes from one period to the next: growth rates, where these suit a series."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints, Mask, are_markers
from pcareport.data import words
from pcareport.data.keys.timing import previous_rows
from pcareport.data.model import Block, Dataset, Note, Variable
from pcareport.data.rows.blocks import HeldRows, taken
from pcareport.data.rows.preprocess import difference
from pcareport.options.steps import differenced_again, step_of

CALM = 0.05  # the standard deviation of growth rates that are safe to take
CLEARLY = 1.15  # times the spread of the plain changes
BY_FAR = 3.0  # the same, for calm ones, as of a straight rise from near zero


def changes_of(data: Dataset, comparable: bool = False) -> Dataset | None:
    """Within entities, and never across a break. None if too little is left to analyse.

    Variables whose units are `comparable` all get the same step.
    """
    block = data.rows.whole()
    previous = _previous(data, block)
    rows = np.flatnonzero(previous >= 0)
    if len(rows) < 3:
        return None

    def changed(
        variables: Sequence[Variable], levels: Floats, alike: bool, marks: Mask
    ) -> tuple[list[Variable], Floats]:
        now, before = levels[rows], levels[previous[rows]]
        growing, found = _growing(variables, now, before, alike), []
        for j, variable in enumerate(variables):
            step = "logdiff" if growing[j] else differenced_again(variable.preprocess)
            if step and not (variable.category or marks[j]):
                scale = np.log if growing[j] else np.asarray
                now[:, j] = difference(scale(now[:, j]), scale(before[:, j]))
                variable = variable._replace(preprocess=step)
            found.append(variable)
        return found, now

    variables, values = changed(
        data.variables, block.values, comparable, np.zeros(len(data.variables), bool)
    )
    varies = np.fmax.reduce(values) > np.fmin.reduce(values)
    kept = 2 * np.isnan(values[:, varies]).sum(axis=1) <= varies.sum()
    if varies.sum() < 2 or kept.sum() < 3:
        return None
    changes = replace(taken(block, rows[kept]), values=values[kept][:, varies])
    others: list[Variable] = []
    if block.supplementary is not None:
        marks = are_markers(block.supplementary)
        others, theirs = changed(data.supplementary, block.supplementary, False, marks)
        changes = replace(changes, supplementary=theirs[kept])
    counted = any(note.code == "incomplete_rows" for note in data.notes)  # so the rows must add up
    notes = [*data.notes, Note("first_periods", {"count": len(block) - len(changes)}, counted)]
    if even := [each.name for each, moves in zip(variables, varies, strict=True) if not moves]:
        notes.append(Note("even_columns", {"columns": even}, loss=True))
    steps = {each.name: each.preprocess or "none" for each in (*variables, *others)}
    gaps = np.isnan(changes.values).sum(axis=0)
    changed_data = replace(
        data,
        gaps=gaps if gaps.any() else None,
        variables=tuple(each for each, moves in zip(variables, varies, strict=True) if moves),
        supplementary=tuple(others),
        n_rows=len(changes),
        rows=HeldRows([changes]),
        time=data.time and data.time.of_rows(rows[kept]),
        notes=tuple(notes),
        options=replace(data.options, preprocess=steps),
    )
    return _with_used_clusters(changed_data, changes)


def _previous(data: Dataset, block: Block) -> Ints:
    """Undated rows follow one another in the file, and so do rows at irregular dates."""
    entities = np.zeros(len(block), np.int64) if block.clusters is None else block.clusters
    steps = data.time.steps if data.time else np.arange(len(block))
    previous = previous_rows(steps, entities)
    if np.mean(previous >= 0) < 0.5:
        return previous_rows(np.unique(steps, return_inverse=True)[1], entities)
    return previous


def _growing(variables: Sequence[Variable], now: Floats, before: Floats, alike: bool) -> Mask:
    """Growth rates suit positive series that are not rates or logarithms already."""
    suited = np.fmin(np.fmin.reduce(now), np.fmin.reduce(before)) > 0
    suited &= [not (each.preprocess or _is_rate(each)) for each in variables]
    for j in np.flatnonzero(suited):
        known = ~np.isnan(now[:, j] + before[:, j])
        suited[j] = known.any() and _in_proportion(now[known, j], before[known, j])
    logged = [step_of(each.preprocess).log for each in variables]
    return suited & (not alike or (suited | logged).all())


def _in_proportion(now: Floats, before: Floats) -> bool:
    """No, if the changes are even, or if growth rates are wild and Box and Cox's likelihood clearly
    favours plain changes, as for a series that comes close to zero."""
    changes, growth = difference(now, before), np.log(now / before).std()
    in_units = growth * np.exp(np.log(now).mean())
    margin = BY_FAR if growth < CALM else CLEARLY
    return bool(np.ptp(changes) > 0 and in_units < margin * changes.std())


def _is_rate(variable: Variable) -> bool:
    named = (variable.name, variable.label, variable.unit or "")
    return any(words.says(each, "rate") for each in named)


def _with_used_clusters(data: Dataset, block: Block) -> Dataset:
    """An entity that was seen only once has no change."""
    if data.cluster is None or block.clusters is None:
        return data
    used, clusters = np.unique(block.clusters, return_inverse=True)
    cluster = replace(data.cluster, levels=tuple(data.cluster.levels[i] for i in used))
    return replace(data, cluster=cluster, rows=HeldRows([replace(block, clusters=clusters)]))
