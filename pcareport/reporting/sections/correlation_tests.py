"""The section on whether the variables are correlated: Wilks, Bartlett and sampling adequacy."""

import numpy as np

from pcareport.core.inference.diagonality import Adequacy
from pcareport.core.inference.outcomes import Statistic
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import Number, fixed, pvalue
from pcareport.document.text import Text, join, say
from pcareport.document.wording import degrees, level, p_equals, say_if
from pcareport.reporting import dependence, evidence
from pcareport.reporting.blocks import Row, columns, section_of, table_of
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter

LOW_ADEQUACY = 0.5

_ADEQUACY = (
    (0.8, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, which is good: the variables share "
     "their variation widely, and not merely in pairs."),
    (0.6, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, which is acceptable: 0.6 is the "
     "customary minimum, and 0.8 is good."),
    (0.0, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, below the customary minimum of 0.6: "
     "whatever the variables share, they share mostly in pairs or small sets."),
)  # fmt: skip


def section(view: Presenter) -> Section:
    purpose = say(
        "Components can summarize variables only if these are correlated. The Wilks test asks "
        "whether the correlation matrix is the identity, and Bartlett's diagonality test whether "
        "the covariance matrix is diagonal. Both rest on one determinant, so they share one "
        "conclusion."
    )
    more = [] if view.fit.inference.descriptive else _details(view)
    blocks = purpose, conclusion(view), tests_table(view), *more
    return section_of("tests", "Is the analysis warranted?", *blocks)


def _details(view: Presenter) -> list[Text | None]:
    verdict = view.fit.inference.verdict
    ranked = say_if(
        verdict and verdict.ranked,
        "A few very large observations would leave the robust form without power, so it tests the "
        "variables' ranks.",
    )
    return [join([evidence.relations(view), ranked]), dependence.explanation(view), _adequacy(view)]


def conclusion(view: Presenter) -> Text:
    inference, wilks = view.fit.inference, view.fit.inference.wilks
    if wilks.decisive is None:
        return say(
            "Neither test gives a verdict here, because {reason}. The components still describe "
            "these data.",
            reason=because(view, wilks.reason),
        )
    verdict = say(
        "At the {level} level the hypothesis of uncorrelated variables is {rejected:rejected|not "
        "rejected}, with {p}{see:determinant-tests}.",
        level=level(wilks.alpha),
        rejected=bool(wilks.rejected),
        p=p_equals(wilks.decisive.pvalue),
    )
    dissent = say_if(
        wilks.textbook and (wilks.textbook.pvalue < wilks.alpha) != wilks.rejected,
        "The textbook form of the Wilks test says otherwise, but it assumes independent, normal "
        "observations; the verdict follows the robust form.",
    )
    if inference.inconclusive:
        meaning = evidence.inconclusive(view)
    elif not wilks.rejected and inference.relations:
        meaning = say("The components may reflect no more than how the variables are defined.")
    elif not wilks.rejected:
        meaning = say("These data do not warrant reading a meaning into the components.")
    elif inference.dependence.trending:
        meaning = say("That warrants an analysis of the changes, but not of the trending levels.")
    else:
        meaning = say("The analysis is warranted.")
    return join([verdict, dissent, meaning])


def statistic_cells(statistic: Statistic | None, critical: bool = True) -> list[Number | None]:
    """The statistic, its degrees of freedom, the critical value if wanted, and the p-value."""
    if statistic is None:
        return [None] * (3 + critical)
    bar = [fixed(statistic.critical_value)] if critical else []
    return [fixed(statistic.statistic), degrees(statistic.df), *bar, pvalue(statistic.pvalue)]


def tests_table(view: Presenter) -> Table | None:
    wilks, diagonality = view.fit.inference.wilks, view.fit.inference.diagonality
    if not wilks.textbook:
        return None
    tests = [
        ("Wilks, textbook", "Correlation matrix is the identity", wilks.textbook),
        ("Diagonality, textbook", "Covariance matrix is diagonal", diagonality.textbook),
        ("Both, robust", "Variables are uncorrelated", wilks.robust),
    ]

    def result(test: Statistic) -> Row:
        """A textbook form is there to be checked, and gives a verdict only for a matrix."""
        verdict = "Rejected" if test.pvalue < wilks.alpha else "Not rejected"
        decides = test is wilks.robust or wilks.reason == "matrix"
        return [*statistic_cells(test), say(verdict) if decides else None]

    critical = "Critical values are those of the chi-squared distribution at the {level} level."
    missing = "There is no robust form, because {reason}."
    return table_of(
        "determinant-tests",
        "Tests of whether the variables are correlated",
        columns("Test", "Null hypothesis", "Statistic", "df", "Critical", "p-value", "Result"),
        ([say(name), say(null), *result(test)] for name, null, test in tests if test),
        say(critical, level=level(wilks.alpha)),
        say_if(wilks.reason != "matrix", "Only the robust form gives a verdict."),
        wilks.reason and say(missing, reason=because(view, wilks.reason)),
    )


def informative_adequacy(view: Presenter) -> Adequacy | None:
    """For two variables the measure is 0.5 whatever the data."""
    found = view.fit.inference.adequacy
    return found if found and np.isfinite(found.overall) and len(view.labels) > 2 else None


def _adequacy(view: Presenter) -> Text | None:
    if not (adequacy := informative_adequacy(view)):
        return None
    sentence = next(each for floor, each in _ADEQUACY if round(adequacy.overall, 2) >= floor)
    by_variable, limit = adequacy.by_variable, fixed(LOW_ADEQUACY, 1)
    low = np.argsort(by_variable)[: (by_variable.round(2) < LOW_ADEQUACY).sum()].tolist()
    singly = "It is below {limit} for {variables}{see:loadings}."
    overall = say(sentence, kmo=fixed(adequacy.overall))
    return join([overall, say_if(low, singly, limit=limit, variables=view.labelled(low, 4))])
