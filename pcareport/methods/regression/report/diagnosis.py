"""Why ordinary least squares is unstable: inflation factors, condition indices and groups."""

import numpy as np

from pcareport.core.naming import key
from pcareport.core.observations import largest
from pcareport.document.nodes import Bullets, Cell, Column, Node, Section, Table
from pcareport.document.numbers import Number, fixed
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.methods.regression.fit.collinearity import INVOLVED, MODERATE, SEVERE, Collinearity
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.account import Account
from pcareport.reporting.wording import Row, about_bold, columns, paragraph, plural, rows

MOST_GROUPS = 5
MOST_INDICES = 4


def section(account: Account) -> Section:
    found = account.verdicts.collinearity
    blocks: list[Node]
    if found is None:
        why = say(
            "Some predictors are then bound to be exact combinations of the other terms, so "
            "variance inflation factors and condition indices say nothing."
        )
        blocks = [paragraph(remarks.no_ols(account), why)]
    else:
        groups = _groups(account, found)
        blocks = [
            paragraph(remarks.no_ols(account), *_inflation(account, found)),
            *([Bullets(tuple(groups))] if groups else []),
            paragraph(_condition(account, found)),
            table(account, found),
        ]
    return Section("diagnosis", say("Do the predictors overlap?"), tuple(blocks))


def _factor(value: float) -> Number:
    return fixed(value, 1 if value < 1000 else 0)


def _inflation(account: Account, found: Collinearity) -> list[Text]:
    meaning = say(
        "A variance inflation factor says how many times the variance of an OLS slope exceeds "
        "what it would be if the predictor were unrelated to the other terms{see}. From {moderate} "
        "the overlap counts as moderate, and from {severe} as severe.",
        see=See("inflation"),
        moderate=MODERATE,
        severe=SEVERE,
    )
    worst = found.inflation[found.worst]
    if np.isinf(worst):
        exact = np.flatnonzero(np.isinf(found.inflation)).tolist()
        sentence = "It is infinite for {terms}, which the other terms determine exactly."
        return [meaning, say(sentence, terms=account.listed(exact, 150))]
    largest = say(
        "The largest is {factor}, for {term}, which makes its standard error {times} times as "
        "large.",
        factor=_factor(worst),
        term=account.listed([found.worst]),
        times=fixed(np.sqrt(worst), 1),
    )
    severe = int((found.inflation >= SEVERE).sum())
    if worst < MODERATE:
        verdict = say("These predictors have no multicollinearity to speak of.")
    elif severe == account.p:
        verdict = say("The overlap is severe for every predictor.")
    elif severe:
        verdict = say("The overlap is severe for {n} of the {p} predictors.", n=severe, p=account.p)
    else:
        verdict = say("The overlap is severe for none of the predictors.")
    return [meaning, largest, verdict]


def _groups(account: Account, found: Collinearity) -> list[Text]:
    items = [
        say(
            "{terms} move together, and some of them are tied by an exact linear relation."
            if np.isinf(found.inflation[list(group)]).any()
            else "{terms} move together: each is largely predictable from the other terms.",
            terms=account.listed(list(group), 160),
        )
        for group in found.groups[:MOST_GROUPS]
    ]
    if (more := len(found.groups) - MOST_GROUPS) > 0:
        items.append(
            plural(more, "There is one more such group.", "There are {n} more such groups.")
        )
    return items


def _condition(account: Account, found: Collinearity) -> Text:
    meaning = say(
        "A condition index compares the widest direction of the standardized predictors with a "
        "narrower one. The largest is {index}.",
        index=_factor(found.condition_indices[-1]),
    )
    if account.model.no_ols == "collinear":
        return join([meaning, say("That leaves aside the exact relations, which have no width.")])
    involved = np.flatnonzero(found.proportions[:, -1] > INVOLVED).tolist()
    if len(involved) < 2 or found.inflation.max() < MODERATE:
        return meaning
    blamed = say(
        "That direction alone causes more than half of the variance of the slopes of {terms}.",
        terms=account.listed(involved, 150),
    )
    return meaning if account.model.design.controls else join([meaning, blamed])


def table(account: Account, found: Collinearity) -> Table:
    shown = sorted(largest(found.inflation.round(9), account.room).tolist())
    weakest = range(len(found.condition_indices))[-MOST_INDICES:]
    spanner = say("Variance proportions, narrowest directions")
    named = account.model.scale is True
    headers = columns("Predictor", "Inflation factor") + tuple(
        Column(say(key(m)) if named else say("No. {n}", n=m + 1), spanner) for m in weakest
    )

    def proportion(value: float) -> Cell | Number:
        return Cell(fixed(value), "strong") if value > INVOLVED else fixed(value)

    cells: list[Row] = [
        [
            as_text(account.labels[j]),
            _factor(found.inflation[j]),
            *map(proportion, found.proportions[j, weakest]),
        ]
        for j in shown
    ]
    indices = [_factor(found.condition_indices[m]) for m in weakest]
    note = [
        say("A proportion is the part of an OLS slope's variance that one direction causes."),
        about_bold("Those above a half are in bold."),
        say("Indices are of centered data, so they leave out the intercept."),
        say("The factors allow for the controls; the indices and proportions do not.")
        if account.model.design.controls
        else None,
        say("Shown are the {n} most inflated of {p} predictors.", n=len(shown), p=account.p)
        if len(shown) < account.p
        else None,
    ]
    body = rows([*cells, [say("Condition index"), None, *indices]])
    return Table("inflation", say("Multicollinearity"), headers, body, join(note), footer_rows=1)
