"""Why ordinary least squares is unstable: inflation factors, condition indices and groups."""

from functools import partial

import numpy as np

from pcareport.arrays import largest
from pcareport.document.nodes import Bullets, Column, Section, Table
from pcareport.document.numbers import Number, fixed, significant
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import about_bold, if_any, if_cut, say_if
from pcareport.methods.regression.fit.collinearity import INVOLVED, MODERATE, SEVERE, Collinearity
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.terms import listed, room, term_label
from pcareport.reporting.blocks import (
    Row,
    bold_if,
    bullets,
    columns,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.names import key_text

MOST_GROUPS = 5
MOST_INDICES = 4


def section(model: Regression) -> Section:
    titled = partial(section_of, "diagnosis", "Do the predictors overlap?")
    if not (found := model.verdicts.collinearity):
        why = say(
            "Some predictors are then bound to be exact combinations of the other terms, so "
            "variance inflation factors and condition indices say nothing."
        )
        return titled(paragraph(remarks.no_ols(model), why))
    text = paragraph(remarks.no_ols(model), *_inflation(model, found))
    return titled(text, _groups(model, found), _condition(model, found), table(model, found))


def _factor(value: float) -> Number:
    return fixed(value, 1) if value < 1000 else significant(value, 3)


def _inflation(model: Regression, found: Collinearity) -> list[Text]:
    meaning = say(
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
        return [meaning, say(sentence, terms=listed(model, exact, 150))]
    largest = say(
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
    return [meaning, largest, verdict]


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
    meaning = say(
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
    return join([meaning, say_if(model.no_ols == "collinear", exact) or blamed])


def table(model: Regression, found: Collinearity) -> Table:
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
