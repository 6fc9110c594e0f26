"""The predictors: their data and components in brief, and how far they overlap."""

from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.arrays import largest
from pcareport.core.fit import PCAFit
from pcareport.data.model import Control
from pcareport.document.nodes import Bullets, Column, Section, Table
from pcareport.document.numbers import Number, fixed, significant
from pcareport.document.text import Strong, Text, as_text, join, say
from pcareport.document.wording import (
    about_bold,
    brief_listing,
    capped,
    if_any,
    if_cut,
    in_units,
    listing,
    plain,
    say_if,
)
from pcareport.methods.regression.fit.collinearity import INVOLVED, MODERATE, SEVERE, Collinearity
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.words import listed, percent, room, shortened, term_label
from pcareport.reporting import cautions
from pcareport.reporting.blocks import (
    Cells,
    Row,
    bold_if,
    bullets,
    by_column,
    columns,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.names import key_text, variable_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import appendix, data, meaning

MOST_EIGENVALUES, MOST_GROUPS, MOST_INDICES = 10, 5, 4


def data_section(model: Regression) -> Section:
    moments, target = model.path.moments, model.design.target
    explained = say(
        "The target is {target}{has_unit:, in {unit}|}, with mean {mean} and standard deviation "
        "{sd}{within: within the fixed effects|}.",
        within=bool(model.effects),
        target=variable_label(target),
        has_unit=bool(target.unit),
        unit=target.unit or "",
        mean=in_units(moments.mean[-1], moments.sd[-1]),
        sd=in_units(moments.sd[-1], moments.sd[-1]),
    )
    described = [_with_levels(variable_label(c.variable), c) for c in model.design.controls]
    controls = if_any(
        len(described),
        "The control, {controls}, enters the regression without being reduced.",
        "The controls, {controls}, enter the regression without being reduced.",
        controls=brief_listing(described, 300),
    )
    effects = say_if(
        model.effects,
        "Each value of {columns} has a fixed effect. The figures below are of what these leave.",
        columns=listing([_with_levels(c.variable.label, c) for c in model.design.effects]),
    )
    rest = say("Only the predictors shape the components, and this section describes them.")
    predictors = data.section(Presenter(model.pca))
    return replace(
        predictors, blocks=(paragraph(explained, controls, effects, rest), *predictors.blocks)
    )


def _with_levels(label: str, control: Control) -> str:
    return plain("{label}{n: ({n} levels)|}", label=shortened(label), n=len(control.levels or ()))


def components_section(fit: PCAFit) -> Section:
    view = Presenter(fit)

    def described(index: int) -> Text:
        heading = Strong(say("{title}.", title=view.title(index)))
        return join([heading, meaning.evidence(view, index), cautions.tentative_name(view, index)])

    opening = (
        "A component is a weighted sum of the predictors, chosen without a look at the target."
    )
    text = paragraph(say(opening), meaning.loadings_are(view), view.featured_note)
    blocks = *meaning.concept_blocks(view), bullets(map(described, view.featured))
    return section_of(
        "meaning", "What the components mean", text, *blocks, appendix.loadings_table(view)
    )


def eigenvalue_table(fit: PCAFit) -> Table:
    view, found = Presenter(fit), fit.decomposition
    shown = range(capped(fit.rank, MOST_EIGENVALUES))
    cells: Cells = {
        "Component": [
            view.axis_title(i) if i in fit.described else view.axis_key(i) for i in shown
        ],
        "Eigenvalue": [view.eigenvalue(found.values[i]) for i in shown],
        "Share": [percent(found.shares[i]) for i in shown],
        "Cumulative": [percent(found.cumulative[i]) for i in shown],
    }
    cut = if_cut(len(shown), fit.rank, "Shown are the first {n} of the {total}.")
    return by_column("eigenvalues", "Eigenvalues", cells, cut)


def overlap_section(model: Regression) -> Section:
    titled = partial(section_of, "diagnosis", "Do the predictors overlap?")
    if not (found := model.verdicts.collinearity):
        why = say(
            "Some predictors are then bound to be exact combinations of the other terms, so "
            "variance inflation factors and condition indices say nothing."
        )
        return titled(paragraph(remarks.no_ols(model), why))
    text = paragraph(remarks.no_ols(model), *_inflation(model, found))
    return titled(
        text, _groups(model, found), _condition(model, found), overlap_table(model, found)
    )


def _factor(value: float) -> Number:
    return fixed(value, 1) if value < 1000 else significant(value, 3)


def _inflation(model: Regression, found: Collinearity) -> list[Text]:
    defined = say(
        "A variance inflation factor says how many times the variance of an OLS slope exceeds "
        "what it would be if the predictor were unrelated to the other terms{see:inflation}. From "
        "{moderate} the overlap counts as moderate, and from {severe} as severe.",
        moderate=MODERATE,
        severe=SEVERE,
    )
    worst = found.inflation[found.worst]
    if np.isinf(worst):
        exact = np.flatnonzero(np.isinf(found.inflation)).tolist()
        sentence = "It is infinite for {terms}, which the other terms determine exactly."
        return [defined, say(sentence, terms=listed(model, exact, 150))]
    highest = say(
        "The largest is {factor}, for {term}, which makes its standard error {times} times as "
        "large.",
        factor=_factor(worst),
        term=listed(model, [found.worst]),
        times=_factor(np.sqrt(worst)),
    )
    severe = int((found.inflation >= SEVERE).sum())
    if worst < MODERATE:
        verdict = say("These predictors have no multicollinearity to speak of.")
    elif severe == model.p:
        verdict = say("The overlap is severe for every predictor.")
    elif severe:
        verdict = say("The overlap is severe for {n} of the {p} predictors.", n=severe, p=model.p)
    else:
        verdict = say("The overlap is severe for none of the predictors.")
    return [defined, highest, verdict]


def _groups(model: Regression, found: Collinearity) -> Bullets | None:
    items = [
        say(
            "{terms} move together, and some of them are tied by an exact linear relation."
            if np.isinf(found.inflation[list(group)]).any()
            else "{terms} move together: each is largely predictable from the other terms.",
            terms=listed(model, group, 160),
        )
        for group in found.groups[:MOST_GROUPS]
    ]
    more = len(found.groups[MOST_GROUPS:])
    return bullets(
        [*items, if_any(more, "There is one more such group.", "There are {n} more such groups.")]
    )


def _condition(model: Regression, found: Collinearity) -> Text:
    defined = say(
        "A condition index compares the widest direction of the standardized predictors with a "
        "narrower one. The largest is {index}.",
        index=_factor(found.condition_indices[-1]),
    )
    exact = "That leaves aside the exact relations, which have no width."
    involved = np.flatnonzero(found.proportions[:, -1] > INVOLVED).tolist()
    blamed = say_if(
        len(involved) > 1 and found.inflation.max() >= MODERATE and not model.design.controls,
        "That direction alone causes more than half of the variance of the slopes of {terms}.",
        terms=listed(model, involved, 150),
    )
    return join([defined, say_if(model.no_ols == "collinear", exact) or blamed])


def overlap_table(model: Regression, found: Collinearity) -> Table:
    shown = sorted(largest(found.inflation.round(9), room(model)).tolist())
    weakest = range(len(found.condition_indices))[-MOST_INDICES:]
    spanner = say("Variance proportions, narrowest directions")
    titles = (key_text(m) if model.pca.standardized else say("No. {n}", n=m + 1) for m in weakest)
    headers = *columns("Predictor", "Inflation factor"), *(Column(each, spanner) for each in titles)

    def row(j: int) -> Row:
        parts = [bold_if(part > INVOLVED, fixed(part)) for part in found.proportions[j, weakest]]
        return [as_text(term_label(model, j)), _factor(found.inflation[j]), *parts]

    indices: Row = [say("Condition index"), None, *map(_factor, found.condition_indices[weakest])]
    controls = "The factors allow for the controls; the indices and proportions do not."
    notes = [
        say("A proportion is the part of an OLS slope's variance that one direction causes."),
        about_bold("Those above a half are in bold."),
        say("Indices are of centered data, so they leave out the intercept."),
        say_if(model.design.controls, controls),
        say_if(model.effects, "All are measured within the fixed effects."),
        if_cut(len(shown), model.p, "Shown are the {n} most inflated of {total} predictors."),
    ]
    cells = [*map(row, shown), indices]
    return table_of("inflation", "Multicollinearity", headers, cells, *notes, footer=1)
