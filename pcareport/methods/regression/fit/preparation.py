"""The columns that can enter a regression, with any fixed effects taken out of them."""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.core.moments import Moments, accumulate, screened
from pcareport.data.model import Dataset, Note
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import INTERCEPT, Design, joint
from pcareport.methods.regression.fit.effects import Effects, clustered_by_effects
from pcareport.methods.regression.fit.identities import disguises
from pcareport.methods.regression.fit.path import RegressionPath
from pcareport.methods.regression.fit.rows import without

VANISHED = 1e-7  # of a column's standard deviation


@dataclass(frozen=True)
class Prepared:
    given: Dataset
    within: Dataset
    design: Design
    moments: Moments  # of the terms and the target, within
    effects: Effects | None = None


def prepare(data: Dataset, levels: Moments | None = None) -> Prepared:
    """For changes, `levels` are the moments of the rows that they were taken from."""
    if levels is not None:
        steady = _vanished(Design.of(data), accumulate(data, joint), levels)
        data = _left_out(data, "constant_columns", steady)
    elif data.options.columns is None and len(found := disguises(data)) <= len(data.variables) - 2:
        data = _left_out(data, "disguised", found)
    design = Design.of(data)
    moments = _joint_moments(data, design)
    if not design.effects:
        return Prepared(data, data, design, moments)
    data = clustered_by_effects(data)
    effects = Effects.of(data, moments)
    within = effects.within(data)
    left = accumulate(within, joint)
    if absorbed := _vanished(design, left, moments):
        return prepare(_left_out(data, "absorbed", absorbed))
    return Prepared(data, within, replace(design, absorbed=effects.rank), left, effects)


def _vanished(design: Design, left: Moments, before: Moments) -> list[str]:
    """The predictors and controls that no longer vary."""
    *terms, target = left.sd <= VANISHED * before.sd
    if target:
        raise InputError(
            f'The fixed effects determine "{design.target.name}" exactly, so nothing is left to '
            "explain. Absorb fewer."
        )
    varying = {
        term.variable.name for term, gone in zip(design.terms, terms, strict=True) if not gone
    }
    names = dict.fromkeys(term.variable.name for term in design.terms)
    return [name for name in names if name not in varying]


def _left_out(data: Dataset, code: str, names: list[str]) -> Dataset:
    if not names:
        return data
    rest = without(data, names)
    if len(rest.variables) < 2:
        listed = ", ".join(f'"{name}"' for name in names[:5])
        raise InputError(
            "At least 2 predictors must vary within the fixed effects, which absorb "
            f"{listed}{', …' if len(names) > 5 else '.'}"
        )
    return replace(rest, notes=(*data.notes, Note(code, {"columns": names}, loss=True)))


def _joint_moments(data: Dataset, design: Design) -> Moments:
    moments, unusable = screened(data, joint)
    names = [*design.names[1:], design.target.name]
    for index in unusable:
        raise InputError(
            f'"{names[index]}" is constant, or its values are too large or differ too little to '
            "compute with, so it cannot enter a regression."
        )
    return moments


def refuse_unfit(path: RegressionPath) -> None:
    design = path.design
    if INTERCEPT in design.names[1:]:
        raise InputError(f'A column is named "{INTERCEPT}", as the constant is. Rename it.')
    held = design.n_control_columns + design.absorbed
    if path.moments.n < (needed := max(held + 3, 4)) - 1e-9:
        what = f" with {held} control columns" if held else ""
        controls = *design.controls, *design.effects
        widest = max(controls, key=lambda each: len(each.levels or ()), default=None)
        cause = (
            widest
            and widest.levels
            and f' "{widest.variable.name}" has {len(widest.levels)} categories.'
        )
        raise InputError(
            f"A regression{what} needs at least {needed} observations, but these data amount to "
            f"{path.moments.n:.3g}.{cause or ''}"
        )
    if path.basis.shape[1] < design.n_control_columns:
        tied = np.flatnonzero(path.entangled(design.control_columns))
        names = ", ".join(dict.fromkeys(f'"{design.terms[j].variable.name}"' for j in tied))
        what = "one another or the fixed effects" if design.effects else "one another"
        raise InputError(f"The controls {names} repeat {what} exactly. Remove one of them.")
    if path.aliased.all():
        raise InputError(
            "The controls determine every predictor exactly, so the predictors can add nothing. "
            "Remove a control."
        )
